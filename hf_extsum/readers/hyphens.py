"""Joins words that a line's end broke."""

import re
import string
from itertools import pairwise

BREAK = "\ufffe"  # a hyphen that ended a line, as pdfium marks it

_TO_SPACES = bytes.maketrans(*(marks := string.punctuation.replace("-", "").encode(), b" " * len(marks)))
_WORD = re.compile(r"[^\W_]*")
_PREFIXES = {"self", "non", "well", "half", "cross", "long", "short", "high", "low"}


def join_broken_words(text: str) -> str:
    """Whether the hyphen stays is decided by the text's other words: "open-domain" keeps it, "re-trieval" does not."""
    if BREAK not in text:
        return text
    words = set(text.encode("utf-8", "replace").lower().translate(_TO_SPACES).split())
    pieces, joined = text.split(BREAK), list[str]()
    for before, after in pairwise(pieces):
        left = (_WORD.match(before[:-25:-1]) or [""])[0][::-1]
        right = (_WORD.match(after) or [""])[0]
        joined += before, "-" * _keeps_hyphen(left, right, words)
    return "".join([*joined, pieces[-1]])


def _keeps_hyphen(left: str, right: str, words: set[bytes]) -> bool:
    def occurs(word: str) -> bool:
        return word.encode("utf-8", "replace").lower() in words

    if occurs(f"{left}-{right}") or occurs(left + right):
        return occurs(f"{left}-{right}")
    if not (left.isalpha() and right.isalpha()) or left[-1].isupper() != right[0].isupper():
        return True
    return left.lower() in _PREFIXES or (min(len(left), len(right)) > 3 and occurs(left) and occurs(right))
