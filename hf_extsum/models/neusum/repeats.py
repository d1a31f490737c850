"""Which words an input repeats. A GRU cannot see that in word vectors, least of all for the names that they lack."""

import numpy as np

from ...text.batch import Batch
from ...text.vocabulary import is_content
from ..terms import group, owners, pair, positions, starts

# In a longer input, counts are scaled down to this many sentences, so that they stay within what training has seen.
_COUNTED_SENTENCES = 80


class Repeats:
    """Compares words by their stems, within each input. Sentences are numbered through the whole batch."""

    def __init__(self, batch: Batch) -> None:
        self.lengths, self.starts = batch.sentence_lengths, starts(batch.sentence_lengths)
        [places] = (batch.stem_ids > 0).nonzero()
        sentences = owners(self.lengths)[places]
        inputs = owners(batch.input_lengths)[sentences]
        words = group(pair(inputs, batch.stem_ids[places]))
        counts = is_content(batch.stem_ids, batch.shapes)[places]
        adjacent = sentences[1:] == sentences[:-1]
        bigrams = group((words.of[:-1] * len(places) + words.of[1:])[adjacent])

        # [tokens] How often the input has each content word again; 0 for any other token.
        self.mentions = np.zeros(len(batch.stem_ids), np.int64)
        scales = _COUNTED_SENTENCES / batch.input_lengths.clip(min=_COUNTED_SENTENCES)
        self.mentions[places] = np.rint(counts * (words.sizes[words.of] - 1) * scales[inputs])
        # [2, tokens] A number for the content word, and one for the bigram that starts there; 0 for none.
        self.grams = np.zeros((2, len(batch.stem_ids)), np.int64)
        self.grams[0, places] = counts * (1 + words.of)
        self.grams[1, places[:-1][adjacent]] = 1 + len(words.sizes) + bigrams.of
        self.is_selected = np.zeros(1 + len(words.sizes) + len(bigrams.sizes), bool)

    def select(self, sentences: np.ndarray) -> None:
        self.is_selected[self._grams_of(sentences)] = True
        self.is_selected[0] = False

    def overlap(self, sentences: np.ndarray) -> np.ndarray:
        """[sentences, 2] The shares of each one's content words and of its bigrams that a selected sentence has."""
        owner, size = owners(self.lengths[sentences]), len(sentences)
        shares = [
            np.bincount(owner, self.is_selected[grams], size) / np.maximum(np.bincount(owner, grams > 0, size), 1)
            for grams in self._grams_of(sentences)
        ]
        return np.stack(shares, 1)

    def _grams_of(self, sentences: np.ndarray) -> np.ndarray:
        lengths = self.lengths[sentences]
        return self.grams.take(self.starts[sentences].repeat(lengths) + positions(lengths), 1)
