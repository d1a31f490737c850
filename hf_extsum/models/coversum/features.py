"""What the network knows besides the words: counts, positions, and overlap with the titles and the query.

Everything is a share, a flag or a capped logarithm, so that it means the same in three sentences and in a book.
"""

import math
from typing import NamedTuple

import numpy as np

from ...text.stop_words import is_content
from ...text.vocabulary import UNKNOWN, stem_id
from ..terms import Groups, array, group, owners
from .pooling import padded_rows
from .stream import Stream

WORD_FEATURES = 10
GRAM_FEATURES = 13
SENTENCE_FEATURES = 20
INPUT_FEATURES = 4

# A longer input's counts are scaled down to this length, which is about the longest that training sees often.
_USUAL_WORDS = 12_000
_RAREST_RANK = 60_000
_COMMA, _QUOTE, _OPEN, _CLOSE = map(stem_id, ',"()')
_MARKS = np.array([[stem_id(mark)] for mark in '"?.('])


class Features(NamedTuple):
    """Each table has `padded_rows`."""

    words: np.ndarray  # [stream, WORD_FEATURES]
    terms: np.ndarray  # [terms, GRAM_FEATURES]
    bigrams: np.ndarray  # [bigrams, GRAM_FEATURES]
    sentences: np.ndarray  # [sentences, SENTENCE_FEATURES]
    inputs: np.ndarray  # [inputs, INPUT_FEATURES]


Column = np.ndarray | int


def _table(rows: int, *columns: Column) -> np.ndarray:
    table = np.zeros((len(columns), padded_rows(rows)), dtype=np.float32)
    for number, column in enumerate(columns):
        table[number, :rows] = column
    return table.T.copy()


def _log(values: np.ndarray, most: float) -> np.ndarray:
    """From 0 at 0 to 2 at `most` and beyond."""
    return np.log1p(np.minimum(values, most, dtype=np.float32)) * (2 / math.log1p(most))


class FeatureBuilder:
    def __init__(self, stream: Stream) -> None:
        self.stream, batch = stream, stream.batch
        self.input_words = np.bincount(stream.sentence_input, stream.words, stream.inputs)
        document_input = stream.sentence_input[stream.document_lengths.cumsum() - 1]
        self.documents = np.bincount(document_input, minlength=stream.inputs)
        self.has_clusters = self.documents.max() > 1
        self.scale = _USUAL_WORDS / np.maximum(self.input_words, _USUAL_WORDS)
        self.is_filled = stream.input_lengths > 0
        self.input_starts = (stream.input_lengths.cumsum() - stream.input_lengths)[self.is_filled]
        self.sentence_starts = stream.gaps - stream.words
        self.damping = np.sqrt(stream.words + 5)

        title_lengths = array(batch.title_lengths)
        self.titles = np.bincount(document_input, title_lengths > 0, stream.inputs)
        self.has_query = array(batch.query_counts) > 0
        # For each term, then for each bigram, how many titles and queries hold it; None in a batch without any.
        self.in_titles = self.in_query = None
        if batch.title_ids.numel():
            title = owners(title_lengths)
            self.in_titles = self._occurrences(array(batch.title_stem_ids), title, document_input[title])
        if batch.query_ids.numel():
            self.in_query = self._occurrences(array(batch.query_stem_ids), stream.query_input, stream.query_input)

        # The vocabulary runs from the commonest word down, so a word's rank stands in for its IDF.
        ranks = stream.ids + (stream.ids == UNKNOWN) * _RAREST_RANK
        self.rarity = _log(ranks, _RAREST_RANK) * stream.is_word
        self.term_input = stream.input_of(stream.terms)
        self.topical = self.rarity[stream.terms.first] * is_content(stream.stems[stream.terms.first])
        self.is_first_term, self.is_first_bigram = np.zeros((2, len(stream.sentence)), dtype=bool)
        self.is_first_term[stream.terms.first] = self.is_first_bigram[stream.bigrams.first] = True

    def build(self) -> Features:
        stream = self.stream
        relevance = nearby = region = np.zeros(stream.sentences)
        if self.in_query:
            rare_here = np.log1p(stream.input_lengths[self.term_input] / stream.terms.sizes)
            relevance = self._relative(self._density(self.topical * rare_here * self.in_query[0]))
            nearby, region = self._relative(self._smooth(relevance, 2)), self._relative(self._smooth(relevance**2, 20))
        inputs = _table(
            stream.inputs,
            _log(self.input_words, 2 * _USUAL_WORDS),
            _log(np.maximum(self.documents - 1, 0), 30),
            self.has_query,
            self.titles > 0,
        )
        terms, bigrams = (self._grams(kind, relevance, region) for kind in range(2))
        sentences = _table(
            stream.sentences,
            *self._sentences(),
            relevance,
            nearby,
            region,
            *self._marks(),
            *inputs[stream.sentence_input].T,
        )
        return Features(self._words(), terms, bigrams, sentences, inputs)

    def _occurrences(self, stems: np.ndarray, texts: np.ndarray, inputs: np.ndarray) -> list[np.ndarray]:
        found = zip(self.stream.find(stems, texts, inputs), (self.stream.terms, self.stream.bigrams), strict=True)
        return [np.bincount(shared.keys >> 32, minlength=len(grams.sizes)) for shared, grams in found]

    def _grams(self, kind: int, relevance: np.ndarray, region: np.ndarray) -> np.ndarray:
        """Of the terms (0) or the bigrams (1)."""
        stream, position = self.stream, self.stream.sentence_position
        grams = (stream.terms, stream.bigrams)[kind]
        count, owner, repeats = len(grams.sizes), stream.input_of(grams), grams.sizes - 1
        documents, scale = self.documents[owner], self.scale[owner]

        def over_occurrences(sentence_values: np.ndarray) -> np.ndarray:
            return np.bincount(grams.of, sentence_values[stream.sentence], count)

        return _table(
            count,
            _log(repeats * scale, 100),
            repeats == 0,
            _log(repeats * (1000 / np.maximum(self.input_words, 50))[owner], 100),
            *self._across_documents(grams, documents),
            _log(over_occurrences(4 / (4 + position)) / documents, 10),
            np.sqrt(self.in_titles[kind] / np.maximum(self.titles, 1)[owner]) if self.in_titles else 0,
            self.in_query[kind] if self.in_query else 0,
            _log(over_occurrences(relevance) * scale, 30) if self.in_query else 0,
            _log(over_occurrences(region**2) * scale, 30) if self.in_query else 0,
        )

    def _across_documents(self, grams: Groups, documents: np.ndarray) -> list[Column]:
        """How many documents hold each gram, and where it first stands in them."""
        stream = self.stream
        if not self.has_clusters:  # what the rest comes to for one document
            position = stream.sentence_position[stream.sentence[grams.first]]
            return [0, 0, position == 0, position < 3, _log(position, 100)]
        firsts = group(grams.of * len(stream.document_lengths) + stream.sentence_document[stream.sentence]).first
        gram, position = grams.of[firsts], stream.sentence_position[stream.sentence[firsts]]
        holders = np.bincount(gram)
        return [
            _log(holders - 1, 25),
            2 * (holders - 1) / np.maximum(documents - 1, 1),
            np.sqrt(np.bincount(gram, position == 0) / documents),
            np.sqrt(np.bincount(gram, position < 3) / documents),
            _log(np.bincount(gram, position) / holders, 100),
        ]

    def _sentences(self) -> list[Column]:
        stream, position = self.stream, self.stream.sentence_position
        words_before = stream.words.cumsum() - stream.words
        central = self._density(self.topical * np.log1p((stream.terms.sizes - 1) * self.scale[self.term_input]))
        return [
            _log(position, 100),
            1 / (1 + position),
            position / (position + 1 + stream.sentences_after),
            _log(stream.sentences_after, 100),
            _log(words_before - words_before[np.arange(stream.sentences) - position], 2000),
            _log(stream.words, 80),
            self._relative(central),
            np.add.reduceat(self.is_first_term, self.sentence_starts, dtype=np.int32) / (stream.words + 1),
            self._relative(self._density(self.topical * np.sqrt(self.in_titles[0]))) if self.in_titles else 0,
        ]

    def _marks(self) -> np.ndarray:
        """[4, sentences] Whether each has a quotation mark, a question mark, a full stop and a bracket."""
        stream, found = self.stream, np.zeros((len(_MARKS), self.stream.sentences), dtype=bool)
        [places] = (stream.token_stems < 0).nonzero()
        kinds, marks = (stream.token_stems[places] == _MARKS).nonzero()
        found[kinds, stream.token_sentence[places[marks]]] = True
        return found

    def _words(self) -> np.ndarray:
        stream, marks = self.stream, self.stream.token_stems
        to_end = stream.gaps[stream.sentence] - np.arange(len(stream.sentence))
        tokens = array(stream.batch.sentence_lengths)
        ends = tokens.cumsum()
        opening = (ends - tokens)[stream.token_sentence[stream.word_tokens]]

        def so_far(flags: np.ndarray) -> np.ndarray:
            """[stream] How many flags stand before each word in its sentence."""
            before, placed = np.zeros(len(flags) + 1, dtype=np.int32), np.zeros(len(to_end), dtype=np.int32)
            flags.cumsum(out=before[1:], dtype=np.int32)
            placed[stream.word_places] = before[stream.word_tokens] - before[opening]
            return placed

        following = np.concatenate([marks[1:], [0, 0]])
        following[ends - 1] = 0
        following = stream.from_tokens(following)
        return _table(
            len(to_end),
            self.is_first_term,
            self.is_first_bigram,
            self.rarity,
            _log(stream.words[stream.sentence] - to_end, 60),
            _log(to_end, 60),
            so_far(marks == _QUOTE) & 1,
            so_far((marks == _OPEN) | (marks == _CLOSE)) & 1,
            _log(so_far(marks == _COMMA), 8),
            following == _COMMA,
            (following < 0) & (following != _COMMA),
        )

    def _density(self, term_values: np.ndarray) -> np.ndarray:
        """[sentences] The terms' values summed, and damped for length."""
        return np.add.reduceat(term_values[self.stream.terms.of], self.sentence_starts) / self.damping

    def _relative(self, values: np.ndarray) -> np.ndarray:
        """[sentences] As a share of the input's highest."""
        highest = np.maximum(np.maximum.reduceat(values, self.input_starts), 1e-6)
        return values / highest.repeat(self.stream.input_lengths[self.is_filled])

    def _smooth(self, values: np.ndarray, reach: int) -> np.ndarray:
        """[sentences] Summed over the sentences within `reach` in the same document."""
        stream, number, totals = self.stream, np.arange(len(values)), np.append(0, values.cumsum())
        last, first = (
            number + np.minimum(stream.sentences_after, reach),
            number - np.minimum(stream.sentence_position, reach),
        )
        return np.maximum(totals[last + 1] - totals[first], 0)
