"""A batch as one stream of words, with the words and bigrams that are the same grouped together."""

from functools import cached_property

import numpy as np

from ...text.vocabulary import UNKNOWN
from ..batch import Batch
from ..terms import Groups, array, group, owners, pair


class Stream:
    """Each sentence's words, without punctuation, and then a gap that keeps it from the next sentence.

    A term is a stem within one input. Gaps form a term of their own in each input, as do the bigrams that touch one.
    Terms and bigrams are numbered input by input.
    """

    def __init__(self, batch: Batch) -> None:
        self.batch = batch
        self.token_stems = array(batch.stem_ids)
        self.token_sentence = owners(array(batch.sentence_lengths))
        self.sentence_input = owners(array(batch.input_lengths))
        self.sentence_document = owners(array(batch.document_lengths))
        self.inputs, self.sentences = len(batch.input_lengths), len(self.sentence_input)

        self.word_tokens = np.flatnonzero(self.token_stems > 0)
        word_sentence = self.token_sentence[self.word_tokens]
        self.word_places = np.arange(len(word_sentence)) + word_sentence
        self.words = np.bincount(word_sentence, minlength=self.sentences)
        self.gaps = (self.words + 1).cumsum() - 1
        self.sentence = owners(self.words + 1)

        stems, ids = self.from_tokens(self.token_stems), self.from_tokens(array(batch.input_ids), UNKNOWN)
        self.stems, self.ids = stems, ids
        self.terms = group(pair(self.sentence_input[self.sentence], stems))
        gap_term = self.terms.of[self.gaps][self.sentence]
        self.has_bigram = np.append((stems[:-1] > 0) & (stems[1:] > 0), False)
        joined = pair(self.terms.of, np.roll(self.terms.of, -1))
        self.bigrams = group(np.where(self.has_bigram, joined, pair(gap_term, gap_term)))

    def from_tokens(self, values: np.ndarray, fill: int = 0) -> np.ndarray:
        """A value for each token to one for each place in the stream."""
        placed = np.full(len(self.sentence), fill, dtype=values.dtype)
        placed[self.word_places] = values[self.word_tokens]
        return placed

    def input_of(self, grams: Groups) -> np.ndarray:
        return self.sentence_input[self.sentence[grams.first]]

    @cached_property
    def sentence_position(self) -> np.ndarray:
        return np.arange(self.sentences) - self.sentence_document.searchsorted(self.sentence_document)

    @cached_property
    def query_input(self) -> np.ndarray:
        """[query tokens] The input that each belongs to."""
        return owners(array(self.batch.query_counts))[owners(array(self.batch.query_lengths))]

    def find(self, stems: np.ndarray, texts: np.ndarray, inputs: np.ndarray) -> tuple[Groups, Groups]:
        """Looks other texts up, given each of their tokens' stem, text and input. Gives the terms and the bigrams
        that they share with their inputs, grouped by `pair(gram, text)`."""
        is_word = stems > 0
        texts = texts[is_word]
        terms = self.terms.find(pair(inputs[is_word], stems[is_word]))
        adjacent = (terms[:-1] >= 0) & (terms[1:] >= 0) & (texts[:-1] == texts[1:])
        bigrams = self.bigrams.find(pair(terms[:-1][adjacent], terms[1:][adjacent]))
        return group(pair(terms, texts)[terms >= 0]), group(pair(bigrams, texts[1:][adjacent])[bigrams >= 0])
