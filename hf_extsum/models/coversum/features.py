"""What the network knows besides the words: counts, positions, and overlap with the titles and the query.

Everything is a share, a flag or a capped logarithm, so that it means the same in three sentences and in a book.
"""

from typing import NamedTuple

import numpy as np

from ...text.stop_words import is_content
from ...text.vocabulary import UNKNOWN, stem_id
from ..terms import Groups, array, group, owners, pair
from .stream import Stream

WORD_FEATURES = 10
GRAM_FEATURES = 13
SENTENCE_FEATURES = 20
INPUT_FEATURES = 4

# A longer input's counts are scaled down to this length, which is about the longest that training sees often.
_USUAL_WORDS = 12_000
_RAREST_RANK = 60_000
_COMMA, _QUOTE, _OPEN, _CLOSE, _QUESTION, _STOP = map(stem_id, ',"()?.')


class Features(NamedTuple):
    words: np.ndarray  # [stream, WORD_FEATURES]
    terms: np.ndarray  # [terms, GRAM_FEATURES]
    bigrams: np.ndarray  # [bigrams, GRAM_FEATURES]
    sentences: np.ndarray  # [sentences, SENTENCE_FEATURES]
    inputs: np.ndarray  # [inputs, INPUT_FEATURES]


def _table(*columns: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(np.array(columns, dtype=np.float32).T)


def _log(values: np.ndarray, most: float) -> np.ndarray:
    """From 0 at 0 to 2 at `most` and beyond."""
    return np.log1p(np.minimum(values, most, dtype=np.float32)) * np.float32(2 / np.log1p(most))


class FeatureBuilder:
    def __init__(self, stream: Stream) -> None:
        self.stream, batch = stream, stream.batch
        self.input_sentences = array(batch.input_lengths)
        self.input_words = np.bincount(stream.sentence_input, stream.words, stream.inputs)
        document_input = stream.sentence_input[array(batch.document_lengths).cumsum() - 1]
        self.documents = np.bincount(document_input, minlength=stream.inputs)
        self.scale = np.minimum(_USUAL_WORDS / self.input_words.clip(1), 1)

        title = owners(array(batch.title_lengths))
        self.titles = np.bincount(document_input, array(batch.title_lengths) > 0, stream.inputs)
        self.in_titles = self._occurrences(array(batch.title_stem_ids), title, document_input[title])
        asker = stream.query_input
        self.has_query = array(batch.query_counts) > 0
        self.in_query = self._occurrences(array(batch.query_stem_ids), asker, asker)

        # The vocabulary runs from the commonest word down, so a word's rank stands in for its IDF.
        ranks = np.where(stream.ids == UNKNOWN, _RAREST_RANK, stream.ids)
        self.rarity = _log(ranks, _RAREST_RANK) * (stream.stems > 0)
        self.term_input = stream.input_of(stream.terms)
        self.topical = self.rarity[stream.terms.first] * is_content(stream.stems[stream.terms.first])

    def build(self) -> Features:
        stream = self.stream
        rare_here = np.log1p(self.input_sentences[self.term_input] / stream.terms.sizes)
        relevance = self._relative(self._density(self.topical * rare_here * self.in_query[0]))
        nearby, region = self._relative(self._smooth(relevance, 2)), self._relative(self._smooth(relevance**2, 20))
        inputs = _table(
            _log(self.input_words, 2 * _USUAL_WORDS),
            _log(self.documents.clip(1) - 1, 30),
            self.has_query,
            self.titles > 0,
        )
        terms, bigrams = (
            self._grams(grams, self.in_titles[kind], self.in_query[kind], relevance, region)
            for kind, grams in enumerate((stream.terms, stream.bigrams))
        )
        sentences = np.concatenate([self._sentences(relevance, nearby, region), inputs[stream.sentence_input]], 1)
        return Features(self._words(), terms, bigrams, sentences, inputs)

    def _occurrences(self, stems: np.ndarray, texts: np.ndarray, inputs: np.ndarray) -> list[np.ndarray]:
        """For each term, then for each bigram, how many of the texts hold it."""
        kinds = self.stream.terms, self.stream.bigrams
        if not len(stems):
            return [np.zeros(len(grams.sizes)) for grams in kinds]
        found = zip(self.stream.find(stems, texts, inputs), kinds, strict=True)
        return [np.bincount(shared.keys >> 32, minlength=len(grams.sizes)) for shared, grams in found]

    def _grams(
        self, grams: Groups, titles: np.ndarray, query: np.ndarray, relevance: np.ndarray, region: np.ndarray
    ) -> np.ndarray:
        stream, count = self.stream, len(grams.sizes)
        owner, position = stream.input_of(grams), stream.sentence_position
        documents, scale = self.documents[owner], self.scale[owner]
        firsts = grams.first  # where a gram first stands in each document that has it
        if self.documents.max() > 1:
            firsts = group(pair(grams.of, stream.sentence_document[stream.sentence])).first
        first_gram, first_position = grams.of[firsts], position[stream.sentence[firsts]]
        holders = np.bincount(first_gram, minlength=count)

        def over_documents(values: np.ndarray) -> np.ndarray:
            return np.sqrt(np.bincount(first_gram, values, count) / documents)

        def over_occurrences(sentence_values: np.ndarray) -> np.ndarray:
            return (
                np.bincount(grams.of, sentence_values[stream.sentence], count)
                if sentence_values.any()
                else np.zeros(count)
            )

        return _table(
            _log((grams.sizes - 1) * scale, 100),
            grams.sizes == 1,
            _log((grams.sizes - 1) * 1000 / self.input_words.clip(50)[owner], 100),
            _log(holders - 1, 25),
            2 * (holders - 1) / (documents - 1).clip(1),
            over_documents(first_position == 0),
            over_documents(first_position < 3),
            _log(np.bincount(first_gram, first_position, count) / holders, 100),
            _log(over_occurrences(4 / (4 + position)) / documents, 10),
            np.sqrt(titles / self.titles.clip(1)[owner]),
            query,
            _log(over_occurrences(relevance) * scale, 30),
            _log(over_occurrences(region**2) * scale, 30),
        )

    def _sentences(self, relevance: np.ndarray, nearby: np.ndarray, region: np.ndarray) -> np.ndarray:
        stream, position = self.stream, self.stream.sentence_position
        length = array(stream.batch.document_lengths)[stream.sentence_document]
        words_before = stream.words.cumsum() - stream.words
        central = self._density(self.topical * np.log1p((stream.terms.sizes - 1) * self.scale[self.term_input]))
        is_first = stream.terms.first[stream.terms.of] == np.arange(len(stream.sentence))

        def marks(mark: int) -> np.ndarray:
            return np.bincount(stream.token_sentence[stream.token_stems == mark], minlength=stream.sentences) > 0

        return _table(
            _log(position, 100),
            1 / (1 + position),
            position / length,
            _log(length - 1 - position, 100),
            _log(words_before - words_before[np.arange(stream.sentences) - position], 2000),
            _log(stream.words, 80),
            self._relative(central),
            np.bincount(stream.sentence, is_first) / (stream.words + 1),
            self._relative(self._density(self.topical * np.sqrt(self.in_titles[0]))),
            relevance,
            nearby,
            region,
            marks(_QUOTE),
            marks(_QUESTION),
            marks(_STOP),
            marks(_OPEN),
        )

    def _words(self) -> np.ndarray:
        stream, marks = self.stream, self.stream.token_stems
        place = np.arange(len(stream.sentence))
        to_end = stream.gaps[stream.sentence] - place
        opening = stream.token_sentence.searchsorted(np.arange(stream.sentences))[stream.token_sentence]

        def so_far(flags: np.ndarray) -> np.ndarray:
            """How many flags stand before each token in its sentence."""
            before = flags.cumsum() - flags
            return before - before[opening]

        following = np.append(np.where(stream.token_sentence[1:] == stream.token_sentence[:-1], marks[1:], 1), 1)
        return _table(
            stream.terms.first[stream.terms.of] == place,
            stream.bigrams.first[stream.bigrams.of] == place,
            self.rarity,
            _log(stream.words[stream.sentence] - to_end, 60),
            _log(to_end, 60),
            stream.from_tokens(so_far(marks == _QUOTE) & 1),
            stream.from_tokens(so_far((marks == _OPEN) | (marks == _CLOSE)) & 1),
            _log(stream.from_tokens(so_far(marks == _COMMA)), 8),
            stream.from_tokens(following == _COMMA),
            stream.from_tokens((following < 0) & (following != _COMMA)),
        )

    def _density(self, term_values: np.ndarray) -> np.ndarray:
        """[sentences] The terms' values summed, and damped for length."""
        return np.bincount(self.stream.sentence, term_values[self.stream.terms.of]) / np.sqrt(self.stream.words + 5)

    def _relative(self, values: np.ndarray) -> np.ndarray:
        """[sentences] As a share of the input's highest."""
        highest = np.full(self.stream.inputs, 1e-6)
        np.maximum.at(highest, self.stream.sentence_input, values)
        return values / highest[self.stream.sentence_input]

    def _smooth(self, values: np.ndarray, reach: int) -> np.ndarray:
        """[sentences] Summed over the sentences within `reach` in the same document."""
        number, position = np.arange(len(values)), self.stream.sentence_position
        after = array(self.stream.batch.document_lengths)[self.stream.sentence_document] - position
        totals = np.append(0, values.cumsum())
        return (totals[number + np.minimum(after, reach + 1)] - totals[number - np.minimum(position, reach)]).clip(0)
