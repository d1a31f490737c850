"""Tokens as numbers."""

import struct
import zlib
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from .memo import Memo
from .stems import stem
from .words import tokenize

UNKNOWN = 0
UNKNOWN_WORD = "<unk>"  # the tokenizer cuts this string into three, so no text can produce it
_PREPARED_WORDS = 20_000
_RECORD = struct.Struct("<ii")


class Encoded(NamedTuple):
    """Several texts' tokens in flat arrays."""

    ids: np.ndarray
    stems: np.ndarray  # a hash of the stem, so that unknown words stay distinct; negative for punctuation
    lengths: np.ndarray  # tokens in each text


_NOTHING = Encoded(*np.zeros((3, 0), dtype=np.int32))


def stem_id(token: str) -> int:
    """A positive number for the token's stem, the same in every process; for punctuation, minus its code point."""
    if not token[-1].isalnum():
        return -ord(token[0]) or -1
    return zlib.crc32(stem(token).encode()) >> 1 or 1


class Vocabulary:
    """Maps text to token numbers. Row 0 is the unknown word."""

    def __init__(self, words: Sequence[str]) -> None:
        self.ids = {word: number for number, word in enumerate(words)}
        # Text is cut at spaces only; the tokenizer and the stemmer see each distinct chunk once.
        self._chunks = Memo(self._pack_chunk)
        # The commonest words are prepared on loading, so that the first articles are not the slowest by far.
        for word in words[:_PREPARED_WORDS]:
            self._chunks[word] = self._pack_chunk(word)

    def __reduce__(self) -> tuple[type, tuple[list[str]]]:
        return Vocabulary, (list(self.ids),)  # worker processes do not need the memos

    def encode(self, texts: Iterable[str]) -> Encoded:
        lookup = self._chunks.__getitem__
        if not (packed := ["".join(map(lookup, text.split())) for text in texts]):
            return _NOTHING
        records = np.frombuffer("".join(packed).encode("latin-1"), dtype="<i4").reshape(-1, 2)
        lengths = np.fromiter(map(len, packed), dtype=np.int32, count=len(packed)) // _RECORD.size
        return Encoded(records[:, 0], records[:, 1], lengths)

    def _pack_chunk(self, chunk: str) -> str:
        """Its tokens' records as a string, since strings join several times faster than bytes."""
        if chunk[-1] in ",." and (word := chunk[:-1]).isalpha():  # the commonest new chunk is a known word and a stop
            return self._chunks[word] + self._chunks[chunk[-1]]
        records = bytearray()
        for token in tokenize(chunk):
            records += _RECORD.pack(self.ids.get(token, UNKNOWN), stem_id(token))
        return records.decode("latin-1")


STEMS_ONLY = Vocabulary([])
