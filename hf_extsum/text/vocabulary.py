"""Tokens as numbers."""

import re
import struct
import zlib
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from .chunks import LONGEST_WORD, Chunks, WordTable
from .memo import Memo
from .stems import stem
from .words import tokenize

UNKNOWN = 0
UNKNOWN_WORD = "<unk>"  # the tokenizer cuts this string into three, so no text can produce it
_TEXTS_AT_ONCE = 1_024
_PLAIN = re.compile(rf"(?!cannot$)[a-z0-9]{{1,{LONGEST_WORD}}}|[!-/:-@]|'s|--")  # what the tokenizer leaves as it is
_RECORD = struct.Struct("<ii")


class Encoded(NamedTuple):
    """Several texts' tokens in flat arrays."""

    ids: np.ndarray
    stems: np.ndarray  # a hash of the stem, so that unknown words stay distinct; negative for punctuation
    lengths: np.ndarray  # tokens in each text

    @classmethod
    def join(cls, parts: Iterable["Encoded"]) -> "Encoded":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))


def stem_id(token: str) -> int:
    """A positive number for the token's stem, the same in every process; for punctuation, minus its code point."""
    if not token[-1].isalnum():
        return -ord(token[0]) or -1
    return zlib.crc32(stem(token).encode()) >> 1 or 1


class Vocabulary:
    """Maps text to token numbers. Row 0 is the unknown word."""

    def __init__(self, words: Sequence[str]) -> None:
        self._words, self.ids = words, {word: row for row, word in enumerate(words)}
        # Nineteen chunks in twenty are a plain word that is known, and never reach the tokenizer.
        plain = list(filter(_PLAIN.fullmatch, words))
        self._table = WordTable(plain)
        self._plain_rows = np.array([*map(self.ids.__getitem__, plain), len(words)], dtype=np.int32)
        self._known_stems = np.zeros(len(words) + 1, dtype=np.int32)  # 0 until it is needed
        self._known_stems[-1] = 1  # for the spare row, which chunks that are not plain point to
        self._others = Memo(self._pack)

    def __reduce__(self) -> tuple[type, tuple[list[str]]]:
        return Vocabulary, (list(self.ids),)  # other processes do not need the memos

    def prepare(self) -> None:
        """Stems every known word now, so that the first thousand articles are not the slowest by far."""
        self._stems(self._plain_rows)

    def encode(self, texts: Sequence[str]) -> Encoded:
        if not any(texts):
            return Encoded._make(np.zeros(size, dtype=np.int32) for size in (0, 0, len(texts)))
        if len(texts) > _TEXTS_AT_ONCE:
            parts = (self.encode(texts[at : at + _TEXTS_AT_ONCE]) for at in range(0, len(texts), _TEXTS_AT_ONCE))
            return Encoded.join(parts)
        found = self._table.find(chunks := Chunks(texts))
        [others] = (found < 0).nonzero()
        packed = list(map(self._others.__getitem__, chunks.at(others)))
        counts = np.ones(len(found) + 1, dtype=np.int64)  # a zero, then each chunk's tokens
        counts[0], counts[others + 1] = 0, [len(records) // _RECORD.size for records in packed]
        found = found.repeat(counts[1:])
        ids = self._plain_rows.take(found)
        stems, [places] = self._stems(ids), (found < 0).nonzero()
        ids[places], stems[places] = np.frombuffer(b"".join(packed), dtype="<i4").reshape(-1, 2).T
        bounds = counts.cumsum()[chunks.bounds]
        return Encoded(ids, stems, (bounds[1:] - bounds[:-1]).astype(np.int32))

    def _stems(self, rows: np.ndarray) -> np.ndarray:
        if not (stems := self._known_stems.take(rows)).all():
            new = np.unique(rows[stems == 0])
            self._known_stems[new] = [stem_id(self._words[row]) for row in new.tolist()]
            stems = self._known_stems.take(rows)
        return stems

    def _pack(self, chunk: bytes) -> bytes:
        tokens = tokenize(chunk.decode("utf-8", "surrogatepass"))
        return b"".join(map(self._record, tokens))

    def _record(self, token: str) -> bytes:
        row = self.ids.get(token, UNKNOWN)
        return _RECORD.pack(row, (row and self._known_stems.item(row)) or stem_id(token))


STEMS_ONLY = Vocabulary([])
