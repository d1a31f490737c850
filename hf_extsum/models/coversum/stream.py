"""A batch as one stream of words, with the words and bigrams that are the same grouped together."""

from functools import cached_property

import numpy as np

from ...text.batch import Batch
from ..terms import Groups, group, owners, pair


class Stream:
    """Each sentence's words, without punctuation, and then a gap that keeps it from the next sentence.

    A term is a stem within one input. Gaps form a term of their own in each input, as do the bigrams that touch one.
    Terms and bigrams are numbered input by input.
    """

    def __init__(self, batch: Batch) -> None:
        self.batch = batch
        self.token_stems, self.input_lengths = batch.stem_ids, batch.input_lengths
        self.token_sentence = owners(batch.sentence_lengths)
        self.sentence_input = owners(self.input_lengths)
        self.inputs, self.sentences = len(self.input_lengths), len(self.sentence_input)
        self.document_lengths = lengths = batch.document_lengths
        self.sentence_document = owners(lengths)
        self.sentences_after = lengths.cumsum().repeat(lengths) - np.arange(1, self.sentences + 1)
        self.sentence_position = lengths.repeat(lengths) - 1 - self.sentences_after

        [word_tokens] = (self.token_stems > 0).nonzero()
        word_sentence = self.token_sentence[word_tokens]
        self.words = np.bincount(word_sentence, minlength=self.sentences)
        places = self.words + 1
        ends = places.cumsum()
        self.starts, self.gaps, self.sentence = ends - places, ends - 1, owners(places)
        self._tokens = np.full(len(self.sentence), -1)  # at each place; -1 for a gap
        self._tokens[np.arange(len(word_sentence)) + word_sentence] = word_tokens
        self.is_word = self._tokens >= 0

        self.stems, self.ids = self.from_tokens(self.token_stems), self.from_tokens(batch.input_ids)
        self.terms = group(pair(self.sentence_input[self.sentence], self.stems))
        self.has_bigram = self.is_word.copy()
        self.has_bigram[:-1] &= self.is_word[1:]
        gap_term = self.terms.of[self.gaps]
        keys = self._bigram_keys(gap_term, gap_term)[self.sentence]
        np.copyto(keys[:-1], self._bigram_keys(self.terms.of[:-1], self.terms.of[1:]), where=self.has_bigram[:-1])
        self.bigrams = group(keys)
        # Together they are the grams, terms first.
        self.split = len(self.terms.sizes)
        self.grams = np.empty((len(self.sentence), 2), dtype=np.int64)
        self.grams[:, 0], self.grams[:, 1] = self.terms.of, self.bigrams.of + self.split

    def _bigram_keys(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        return first << len(self.terms.sizes).bit_length() | second

    @cached_property
    def input_ends(self) -> list[int]:
        """The place after the last of each input that has any."""
        return (self.gaps[self.input_lengths[self.input_lengths > 0].cumsum() - 1] + 1).tolist()

    @cached_property
    def bigram_terms(self) -> np.ndarray:
        """[bigrams, 2] Each one's first term, and its second."""
        bits, halves = len(self.terms.sizes).bit_length(), np.empty((len(self.bigrams.keys), 2), dtype=np.int64)
        halves[:, 0], halves[:, 1] = self.bigrams.keys >> bits, self.bigrams.keys & (1 << bits) - 1
        return halves

    def from_tokens(self, values: np.ndarray) -> np.ndarray:
        """A value for each token to one for each place in the stream; 0, which is also the unknown word, for gaps."""
        return values[self._tokens] * self.is_word if len(values) else np.zeros(len(self.is_word), values.dtype)

    def input_of(self, grams: Groups) -> np.ndarray:
        return self.sentence_input[self.sentence[grams.first]]

    @cached_property
    def query_input(self) -> np.ndarray:
        """[query tokens] The input that each belongs to."""
        return owners(self.batch.query_counts)[owners(self.batch.query_lengths)]

    def find(self, stems: np.ndarray, texts: np.ndarray, inputs: np.ndarray) -> tuple[Groups, Groups]:
        """Looks other texts up, given each of their tokens' stem, text and input. Gives the terms and the bigrams
        that they share with their inputs, grouped by `pair(gram, text)`."""
        is_word = stems > 0
        texts = texts[is_word]
        terms = self.terms.find(pair(inputs[is_word], stems[is_word]))
        adjacent = (terms[:-1] >= 0) & (terms[1:] >= 0) & (texts[:-1] == texts[1:])
        bigrams = self.bigrams.find(self._bigram_keys(terms[:-1][adjacent], terms[1:][adjacent]))
        return group(pair(terms, texts)[terms >= 0]), group(pair(bigrams, texts[1:][adjacent])[bigrams >= 0])
