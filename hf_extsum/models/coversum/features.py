"""Counts what `columns.py` names."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ...text.batch import KINDS
from ...text.vocabulary import (
    ALL_CAPS,
    CAPITAL,
    DIGIT,
    LENGTH_SHIFT,
    LONGEST,
    STOP,
    UNKNOWN,
    UNSPACED,
    is_content,
    stem_id,
)
from ..settings import Settings
from ..terms import group, owners, pair, starts
from .columns import Column, GramColumns, InputColumns, SentenceColumns, WordColumns, widths
from .scales import log_scale, unit
from .sections import Sections, find_sections
from .stream import Stream

Lookup = Callable[[np.ndarray], np.ndarray]  # from word numbers to their vectors

# A longer input's counts are scaled down to this length, which is about the longest that training sees often.
_USUAL_WORDS = 12_000
_RAREST_RANK = 60_000
_ITEM, _TURN = KINDS.index("item"), KINDS.index("turn")

# What each mark adds to a running count: three counts in one number, so that one pass over the tokens keeps them all.
_QUOTE, _BRACKET, _COMMA = 1, 1 << 21, 1 << 42
_COUNTS, _MARK_BITS = np.zeros((2, 128), dtype=np.int64)
_COUNTS[[-stem_id(mark) for mark in '"(),']] = _QUOTE, _BRACKET, _BRACKET, _COMMA
_MARK_BITS[[-stem_id(mark) for mark in '"?.(']] = 1, 2, 4, 8

_SHAPES = np.arange(LONGEST + 1 << LENGTH_SHIFT)
_LETTERS = _SHAPES >> LENGTH_SHIFT
_SHAPE_COLUMNS = np.array(
    [*((_SHAPES & bit > 0) for bit in (CAPITAL, ALL_CAPS, DIGIT, STOP)), _LETTERS / 8], np.float32
)
# Where there is no vocabulary, function words and short words are taken for the common ones.
_GUESSED_RANKS = np.where(_SHAPES & STOP, 30, np.where(_SHAPES & UNSPACED, 3_000, 10 * _LETTERS**3))


class Features(NamedTuple):
    words: Callable[[slice], np.ndarray]  # [places, columns], for a stretch at a time: a book's would be large
    likeness: np.ndarray  # [places] the cosine to the query as a whole, which finds what it says in other words
    terms: np.ndarray  # [terms, columns]
    bigrams: np.ndarray  # [bigrams, columns]
    sentences: np.ndarray  # [sentences, columns]
    inputs: np.ndarray  # [inputs, columns]


def build_features(stream: Stream, settings: Settings, lookup: Lookup) -> Features:
    counts, width, sections = _Counts(stream), widths(settings), find_sections(stream, lookup)
    inputs = _table(stream.inputs, width.inputs, counts.inputs())
    grams = _table(len(counts.sizes), width.grams, counts.grams(sections))
    own_inputs = InputColumns(*inputs.T.take(stream.sentence_input, 1))
    sentences = _table(stream.sentences, width.sentences, counts.sentences(own_inputs, sections))
    if sections.vectors is not None and width.sentences > len(SentenceColumns._fields):
        sentences[:, len(SentenceColumns._fields) :] = 4 * sections.vectors
    words = counts.words(width.words)
    return Features(words, counts.likeness(lookup), grams[: stream.split], grams[stream.split :], sentences, inputs)


def _table(rows: int, width: int, columns: tuple[Column, ...]) -> np.ndarray:
    """[rows, width] A column that is 0 throughout may be given as that number, or be left off the end."""
    table, zeros = np.zeros((width, rows), dtype=np.float32), np.zeros(rows, dtype=np.float32)
    table[: len(columns)] = [zeros if isinstance(column, int) else column for column in columns[:width]]
    return table.T


class _Counts:
    def __init__(self, stream: Stream) -> None:
        self.stream, batch, terms, bigrams = stream, stream.batch, stream.terms, stream.bigrams
        self.input_words = np.bincount(stream.sentence_input, stream.words, stream.inputs)
        document_input = stream.sentence_input[stream.sentences_after == 0]
        self.documents = np.bincount(document_input, minlength=stream.inputs)
        self.scale = _USUAL_WORDS / np.maximum(self.input_words, _USUAL_WORDS)
        self.input_sizes = stream.input_lengths[stream.input_lengths > 0]
        self.input_starts = starts(self.input_sizes)
        self.damping = np.sqrt(stream.words + 5)
        self.marks = np.maximum(-stream.token_stems, 0)  # the code point of a mark, and 0 for a word

        # [grams]
        self.sizes = np.concatenate([terms.sizes, bigrams.sizes])
        self.first = stream.sentence[np.concatenate([terms.first, bigrams.first])]
        self.owner = stream.sentence_input[self.first]
        self.term_input = self.owner[: stream.split]
        self.titles = np.bincount(document_input, batch.title_lengths > 0, stream.inputs)
        self.in_titles = self.in_query = None  # how many of them hold each gram; None in a batch without any
        if len(batch.title_ids):
            title = owners(batch.title_lengths)
            self.in_titles = self._occurrences(batch.title_stem_ids, title, document_input[title])
        if len(batch.query_ids):
            self.in_query = self._occurrences(batch.query_stem_ids, stream.query_input, stream.query_input)

        # The vocabulary runs from the commonest word down, so a word's rank stands in for its IDF.
        self.shapes, self.has_vectors = (
            stream.from_tokens(batch.shapes),
            batch.document_english[stream.sentence_document],
        )
        ranks = np.where(stream.ids == UNKNOWN, _RAREST_RANK, stream.ids)
        if not batch.document_english.all():
            ranks = np.where(self.has_vectors[stream.sentence], ranks, _GUESSED_RANKS.take(self.shapes))
        self.rarity = log_scale(ranks, _RAREST_RANK) * stream.is_word
        self.topical = self.rarity[terms.first] * (self.shapes[terms.first] & STOP == 0)
        self.is_first_term, self.is_first_bigram = np.zeros((2, len(stream.sentence)), dtype=bool)
        self.is_first_term[terms.first] = self.is_first_bigram[bigrams.first] = True

        # [sentences] How well each matches the query: alone, with its neighbours, and with its part of the text.
        self.relevance = self.nearby = self.region = np.zeros(stream.sentences)
        if self.in_query is not None:
            rare_here = np.log1p(stream.input_lengths[self.term_input] / terms.sizes)
            self.relevance = self._relative(self._density(self.topical * rare_here * self.in_query[: stream.split]))
            self.nearby = self._relative(self._smooth(self.relevance, 2))
            self.region = self._relative(self._smooth(self.relevance**2, 20))

    def inputs(self) -> InputColumns:
        return InputColumns(
            words=log_scale(self.input_words, 2 * _USUAL_WORDS),
            documents=log_scale(self.documents - 1, 30),
            has_query=self.stream.batch.query_counts > 0,
            has_title=self.titles > 0,
        )

    def grams(self, sections: Sections) -> GramColumns:
        stream, owner, repeats = self.stream, self.owner, self.sizes - 1
        documents, scale, has_query = self.documents[owner], self.scale[owner], self.in_query is not None
        last = np.concatenate([grams.order[grams.sizes.cumsum() - 1] for grams in (stream.terms, stream.bigrams)])

        def over_mentions(sentence_values: np.ndarray) -> np.ndarray:
            return np.bincount(stream.grams.ravel(), sentence_values.repeat(2 * stream.words + 2), len(owner))

        return GramColumns(
            repeats=log_scale(repeats * scale, 100),
            is_single=repeats == 0,
            rate=log_scale(repeats * (1000 / np.maximum(self.input_words, 50))[owner], 100),
            **self._across_documents(documents),
            earliness=log_scale(over_mentions(4 / (4 + stream.sentence_position)) / documents, 10),
            in_titles=0 if self.in_titles is None else np.sqrt(self.in_titles / np.maximum(self.titles, 1)[owner]),
            in_query=0 if self.in_query is None else self.in_query,
            relevance=log_scale(over_mentions(self.relevance) * scale, 30) if has_query else 0,
            region=log_scale(over_mentions(self.region**2) * scale, 30) if has_query else 0,
            spread=(stream.sentence[last] - self.first) / stream.input_lengths[owner],
            in_headings=0 if sections.vectors is None else log_scale(over_mentions(sections.is_heading), 10),
        )

    def _across_documents(self, documents: np.ndarray) -> dict[str, Column]:
        """How many documents hold each gram, and where it first stands in them."""
        stream = self.stream
        if len(stream.document_lengths) == len(self.input_sizes):  # what the rest comes to for one document an input
            position = stream.sentence_position[self.first]
            leads = {"in_first_sentence": position == 0, "in_first_three": position < 3}
            return {"documents": 0, "document_share": 0, "first_position": log_scale(position, 100), **leads}
        document = stream.sentence_document[stream.sentence, None]
        firsts = group((stream.grams * len(stream.document_lengths) + document).ravel()).first
        gram, position = stream.grams.ravel()[firsts], stream.sentence_position[stream.sentence[firsts // 2]]
        holders = np.bincount(gram)
        return {
            "documents": log_scale(holders - 1, 25),
            "document_share": 2 * (holders - 1) / np.maximum(documents - 1, 1),
            "in_first_sentence": np.sqrt(np.bincount(gram, position == 0) / documents),
            "in_first_three": np.sqrt(np.bincount(gram, position < 3) / documents),
            "first_position": log_scale(np.bincount(gram, position) / holders, 100),
        }

    def sentences(self, inputs: InputColumns, sections: Sections) -> SentenceColumns:
        stream, batch, position = self.stream, self.stream.batch, self.stream.sentence_position
        words_before = starts(stream.words)
        central = self._density(self.topical * np.log1p((stream.terms.sizes - 1) * self.scale[self.term_input]))
        titled: Column = 0
        if self.in_titles is not None:
            titled = self._relative(self._density(self.topical * np.sqrt(self.in_titles[: stream.split])))
        marks, [places] = np.zeros(stream.sentences, dtype=np.int64), self.marks.nonzero()
        np.bitwise_or.at(marks, stream.token_sentence[places], _MARK_BITS.take(self.marks[places], mode="clip"))
        closes = np.ones(stream.sentences, dtype=bool)
        closes[:-1] = batch.sentence_openings[1:]
        return SentenceColumns(
            position=log_scale(position, 100),
            earliness=1 / (1 + position),
            share_before=position / (position + 1 + stream.sentences_after),
            sentences_after=log_scale(stream.sentences_after, 100),
            words_before=log_scale(words_before - words_before[np.arange(stream.sentences) - position], 2000),
            words=log_scale(stream.words, 80),
            centrality=self._relative(central),
            novelty=np.add.reduceat(self.is_first_term, stream.starts, dtype=np.int32) / (stream.words + 1),
            title_overlap=titled,
            relevance=self.relevance,
            nearby_relevance=self.nearby,
            region_relevance=self.region,
            has_quote=marks & 1,
            has_question_mark=marks & 2 > 0,
            has_full_stop=marks & 4 > 0,
            has_bracket=marks >> 3,
            input_words=inputs.words,
            input_documents=inputs.documents,
            input_has_query=inputs.has_query,
            input_has_title=inputs.has_title,
            has_vectors=self.has_vectors,
            is_unspaced=np.bitwise_or.reduceat(self.shapes, stream.starts) & UNSPACED > 0,
            is_item=batch.sentence_kinds == _ITEM,
            is_turn=batch.sentence_kinds == _TURN,
            speaker_is_asked=batch.sentence_speakers_asked,
            opens_block=batch.sentence_openings,
            closes_block=closes | (stream.sentences_after == 0),
            is_heading=sections.is_heading,
            is_above_headings=sections.is_above_headings,
            heading_depth=log_scale(sections.depth, 8),
            section_position=log_scale(sections.position, 100),
            section_sentences_after=log_scale(sections.sentences_after, 100),
            share_of_sections_before=sections.share_before,
        )

    def words(self, width: int) -> Callable[[slice], np.ndarray]:
        stream, tokens = self.stream, self.stream.batch.sentence_lengths
        ends, counts = tokens.cumsum(), np.zeros(len(self.marks) + 1, dtype=np.int64)
        _COUNTS.take(self.marks, mode="clip").cumsum(out=counts[1:])
        counts = stream.from_tokens(counts[:-1] - counts[ends - tokens].repeat(tokens))  # before it in its sentence
        next_marks = np.zeros(len(self.marks) + 2, dtype=self.marks.dtype)
        next_marks[:-3] = self.marks[1:]
        next_marks[ends - 1] = 0
        next_marks = stream.from_tokens(next_marks)

        def table(own: slice) -> np.ndarray:
            sentence, before, following = stream.sentence[own], counts[own], next_marks[own]
            to_end = stream.gaps[sentence] - np.arange(*own.indices(len(counts)))
            comma_follows = following == ord(",")
            capitalized, all_capitals, digit, function_word, letters = _SHAPE_COLUMNS.take(self.shapes[own], 1)
            columns = WordColumns(
                is_first_term=self.is_first_term[own],
                is_first_bigram=self.is_first_bigram[own],
                rarity=self.rarity[own],
                words_before=log_scale(stream.words[sentence] - to_end, 60),
                words_after=log_scale(to_end, 60),
                is_quoted=before & _QUOTE,
                is_bracketed=before & _BRACKET > 0,
                commas_before=log_scale(before >> _COMMA.bit_length() - 1, 8),
                comma_follows=comma_follows,
                other_mark_follows=(following > 0) ^ comma_follows,
                is_capitalized=capitalized,
                is_all_capitals=all_capitals,
                has_digit=digit,
                is_function_word=function_word,
                letters=letters,
            )
            return _table(len(sentence), width, columns)

        return table

    def likeness(self, lookup: Lookup) -> np.ndarray:
        stream, batch = self.stream, self.stream.batch
        if self.in_query is None:
            return np.zeros(len(stream.sentence), dtype=np.float32)
        asked = is_content(batch.query_stem_ids, batch.query_shapes) & (batch.query_ids != UNKNOWN)
        wanted = unit(lookup(batch.query_ids[asked]))
        queries = np.zeros((stream.inputs, wanted.shape[1]), dtype=np.float32)
        np.add.at(queries, stream.query_input[asked], wanted)
        words = group(pair(stream.sentence_input[stream.sentence], stream.ids))
        return (unit(lookup(stream.ids[words.first])) * unit(queries)[words.keys >> 32]).sum(1)[words.of]

    def _occurrences(self, stems: np.ndarray, texts: np.ndarray, inputs: np.ndarray) -> np.ndarray:
        terms, bigrams = self.stream.find(stems, texts, inputs)
        grams = np.concatenate([terms.keys >> 32, (bigrams.keys >> 32) + self.stream.split])
        return np.bincount(grams, minlength=len(self.sizes))

    def _density(self, term_values: np.ndarray) -> np.ndarray:
        """[sentences] The terms' values summed, and damped for length."""
        return np.add.reduceat(term_values[self.stream.terms.of], self.stream.starts) / self.damping

    def _relative(self, values: np.ndarray) -> np.ndarray:
        """[sentences] As a share of the input's highest."""
        return values / np.maximum(np.maximum.reduceat(values, self.input_starts), 1e-6).repeat(self.input_sizes)

    def _smooth(self, values: np.ndarray, reach: int) -> np.ndarray:
        """[sentences] Summed over the sentences within `reach` in the same document."""
        stream, number, totals = self.stream, np.arange(len(values)), np.append(0, values.cumsum())
        last = number + np.minimum(stream.sentences_after, reach)
        return np.maximum(totals[last + 1] - totals[number - np.minimum(stream.sentence_position, reach)], 0)
