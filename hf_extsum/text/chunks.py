"""Cuts a batch of text where the tokenizer is sure to, and finds the known words, with array operations only."""

from collections.abc import Sequence

import numpy as np

_SPACE, _MARK, _OTHER = range(3)
# Each of these is a token wherever it stands. So is a full stop, unless it touches another.
_MARKS = b'!"#$%&()*+,./:;<=>?@[\\]^{|}~'
_KINDS = bytes(_SPACE if bytes([b]).isspace() else _MARK if b in _MARKS else _OTHER for b in range(256))

LONGEST_WORD = 15  # a key has 16 bytes, and the last is the length
_LENGTHS = np.arange(LONGEST_WORD + 2)[:, None]
_KEPT = (255 * (np.arange(16) < _LENGTHS.clip(max=LONGEST_WORD))).astype(np.uint8).view("<u8").T.copy()
_MIXERS = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xC2B2AE3D27D4EB4F)


class Chunks:
    """Runs of UTF-8, with ASCII letters lowered. Tokenizing each alone gives the tokens of the whole."""

    def __init__(self, texts: Sequence[str]) -> None:
        parts = [text.encode("utf-8", "surrogatepass") for text in texts]
        self.data = b" ".join([b"", *parts, b" " * 16]).lower()
        kinds = np.frombuffer(self.data.translate(_KINDS), dtype=np.uint8)
        if b".." in self.data:
            is_stop, kinds = np.frombuffer(self.data, dtype=np.uint8) == ord("."), kinds.copy()
            [pairs] = (is_stop[1:] & is_stop[:-1]).nonzero()
            kinds[pairs] = kinds[pairs + 1] = _OTHER
        is_cut, is_text = (kinds[1:] & kinds[:-1]) != _OTHER, kinds != _SPACE
        self.starts = (is_cut & is_text[1:]).nonzero()[0] + 1
        self.ends = (is_cut & is_text[:-1]).nonzero()[0] + 1
        # Text i has the chunks from bounds[i] to bounds[i + 1].
        self.bounds = self.starts.searchsorted(np.array([0, *map(len, parts)]).cumsum() + np.arange(len(parts) + 1))

    def at(self, places: np.ndarray) -> list[bytes]:
        return [self.data[a:b] for a, b in zip(self.starts[places].tolist(), self.ends[places].tolist(), strict=True)]

    def keys(self) -> tuple[np.ndarray, np.ndarray]:
        """Two numbers for each chunk. Those of up to `LONGEST_WORD` bytes share them with no other."""
        eights = np.ndarray(len(self.data) - 7, "<u8", self.data, strides=(1,))  # the 8 bytes from each place on
        lengths = np.minimum(self.ends - self.starts, LONGEST_WORD + 1)
        second = eights[self.starts + 8] & _KEPT[1].take(lengths) | (lengths << 56).view(np.uint64)
        return eights[self.starts] & _KEPT[0].take(lengths), second


class WordTable:
    """A hash table of words that are one chunk each. Of two words with one slot, only the earlier is found."""

    def __init__(self, words: Sequence[str]) -> None:
        self.keys = Chunks([*words, "-" * (LONGEST_WORD + 1)]).keys()
        self.keys[1][-1] = 0  # empty slots point to this last key, which no chunk has
        self.bits = len(words).bit_length() + 3
        self.slots = np.full(1 << self.bits, -1, dtype=np.int32)
        slots, first = np.unique(self._slots(*self.keys)[:-1], return_index=True)
        self.slots[slots] = first

    def find(self, chunks: Chunks) -> np.ndarray:
        """[chunks] Each one's place among the words, or -1."""
        first, second = chunks.keys()
        found = self.slots.take(self._slots(first, second)).astype(np.int64)
        found[(self.keys[0].take(found) != first) | (self.keys[1].take(found) != second)] = -1
        return found

    def _slots(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        mixed = (first + second * _MIXERS[1]) * _MIXERS[0]
        return (mixed >> np.uint64(64 - self.bits)).view(np.int64)
