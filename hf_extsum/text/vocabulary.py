"""Tokens as numbers."""

import json
import re
import struct
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple
from zlib import crc32

import numpy as np

from .languages import ENGLISH, stop_words
from .stems import stem
from .words import is_unspaced, normalize, raw_tokens

UNKNOWN = 0
UNKNOWN_WORD = "<unk>"  # the tokenizer cuts this string into three, so no text can produce it

# The bits of a token's shape. Punctuation has only a length.
CAPITAL = 1  # its first letter is one
ALL_CAPS = 2  # and it has two characters or more
DIGIT = 4  # it holds one
YEAR = 8  # a number from 1500 to 2099
STOP = 16  # a function word of its language
UNSPACED = 32  # a character or syllable of a script without spaces
LENGTH_SHIFT, LONGEST = 6, 15  # `shape >> LENGTH_SHIFT` is its length in characters, up to `LONGEST`

_RECORD = struct.Struct("=4i")
_MOST_ENTRIES, _LONGEST_KEY, _LONGEST_VALUE = 300_000, 64, 6 * _RECORD.size
_TEXTS_AT_ONCE, _PREPARED_WORDS = 2_000, 40_000
_END, END_OF_TEXT = "\0\0", bytes(_RECORD.size)
_APART = [  # each opens with a literal, which `re` finds quickly
    (re.compile(r"\.(?<!\.\.)(?!\.)"), " . "),
    (re.compile(r"-(?<!--)(?<!-[lrLR][rscRSCſ][bB]-)(?!-|[lrLR][rscRSCſ][bB]-)"), " - "),
    (re.compile(r"'s(?<!''s) "), " 's "),
]


class Encoded(NamedTuple):
    """Several texts' tokens in flat arrays."""

    ids: np.ndarray
    stems: np.ndarray  # a hash of the stem, so that unknown words stay distinct; negative for punctuation
    lengths: np.ndarray  # tokens in each text
    shapes: np.ndarray
    prefixes: np.ndarray  # a hash of the first four letters; for punctuation, as in `stems`

    @classmethod
    def of(cls, packed: bytes) -> "Encoded":
        """From what `Vocabulary.pack` gives, or several of those end to end."""
        records = np.frombuffer(packed, np.int32).reshape(-1, 4)
        is_token = records[:, 1] != 0
        [ends] = (~is_token).nonzero()
        lengths = ends.astype(np.int32)
        lengths[1:] -= lengths[:-1] + 1
        ids, stems, shapes, prefixes = records.compress(is_token, 0).T.copy()
        return cls(ids, stems, lengths, shapes, prefixes)


def is_content(stems: np.ndarray, shapes: np.ndarray) -> np.ndarray:
    """False for function words and punctuation."""
    return (stems > 0) & (shapes & STOP == 0)


def stem_id(token: str, language: str = ENGLISH) -> int:
    """A positive number for the token's stem, the same in every process; for punctuation, minus its code point."""
    return -ord(token[0]) or -1 if _is_punctuation(token) else _hash(stem(token, language))


def _is_punctuation(token: str) -> bool:
    return not (token[-1].isalnum() or token[0].isalnum())


def _hash(text: str) -> int:
    return crc32(text.encode()) >> 1 or 1


class Vocabulary:
    """Maps text to token numbers. Row 0 is the unknown word, which is every word outside English."""

    def __init__(self, words: Sequence[str]) -> None:
        self.words = list(words)
        self._records: dict[str, _Records] = {}

    def __getstate__(self) -> str:
        """Without the memos, and as one string: `Dataset.map` takes half a second to fingerprint as many strings."""
        return json.dumps(self.words)

    def __setstate__(self, state: str) -> None:
        self.words, self._records = json.loads(state), {}

    @cached_property
    def ids(self) -> dict[str, int]:
        return dict(zip(self.words, range(len(self.words)), strict=True))

    def encode(self, texts: Sequence[str], language: str = ENGLISH) -> Encoded:
        return Encoded.of(self.pack(texts, language))

    def pack(self, texts: Sequence[str], language: str = ENGLISH) -> bytes:
        """A record of four numbers for each token, and one of zeros after each text."""
        if (records := self._records.get(language)) is None:
            records = self._records[language] = _Records(self.ids, language)
        if len(texts) > _TEXTS_AT_ONCE:  # a book's runs would take far more memory than its records
            parts = (texts[at : at + _TEXTS_AT_ONCE] for at in range(0, len(texts), _TEXTS_AT_ONCE))
            return b"".join([self.pack(part, language) for part in parts])
        if (text := f" {_END} ".join([*texts, ""])).count(_END) > len(texts):
            return self.pack([own.replace("\0", "\0 ") for own in texts], language)
        # Setting the commonest marks apart changes no token, and leaves far fewer runs to work out and remember.
        for mark in ',"():':
            text = text.replace(mark, f" {mark} ")
        for pattern, apart in _APART:
            text = pattern.sub(apart, text)
        return b"".join(map(records.__getitem__, text.split()))

    def prepare(self) -> None:
        """Works out the commonest words now, so that the first thousand articles are not the slowest by far."""
        common = self.words[:_PREPARED_WORDS]
        self.pack([*common, *map(str.capitalize, common)])


class _Records(dict[str, bytes]):
    """A bounded memo of the records for each run of text between spaces."""

    __slots__ = ("ids", "language", "stop_words")

    def __init__(self, ids: dict[str, int], language: str) -> None:
        self.ids, self.language = ids, language
        self.stop_words = {normalize(word, language) for word in stop_words(language)}

    def __missing__(self, run: str) -> bytes:
        if run == _END:
            records = END_OF_TEXT
        elif run.isascii() and run.isalpha() and (token := run.lower()) != "cannot" and self.language == ENGLISH:
            records = self._word(run, token, 0)  # most new runs are one plain word
        elif (tokens := raw_tokens(run)) == [run]:
            records = self._token(run)
        else:
            records = b"".join(map(self.__getitem__, tokens))
        if len(run) <= _LONGEST_KEY and len(records) <= _LONGEST_VALUE:
            if len(self) >= _MOST_ENTRIES:
                self.clear()
            self[run] = records
        return records

    def _token(self, written: str) -> bytes:
        token = normalize(written, self.language)
        if _is_punctuation(token):
            mark = stem_id(token)
            return _RECORD.pack(self.ids.get(token, UNKNOWN), mark, min(len(token), LONGEST) << LENGTH_SHIFT, mark)
        shape = UNSPACED * is_unspaced(written)
        if any(map(str.isdigit, token)):
            shape |= DIGIT | YEAR * (len(token) == 4 and token.isdecimal() and 1500 <= int(token) < 2100)
        return self._word(written, token, shape)

    def _word(self, written: str, token: str, shape: int) -> bytes:
        shape |= (len(token) if len(token) < LONGEST else LONGEST) << LENGTH_SHIFT
        if written != token and written[0].isupper():
            shape |= CAPITAL | ALL_CAPS * (len(written) > 1 and written.isupper())
        if token in self.stop_words:
            shape |= STOP
        row = self.ids.get(token, UNKNOWN) if self.language == ENGLISH else UNKNOWN
        return _RECORD.pack(row, _hash(stem(token, self.language)), shape, _hash(token[:4]))


STEMS_ONLY = Vocabulary([])
