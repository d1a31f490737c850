"""Which way a text runs."""

from collections import Counter
from unicodedata import bidirectional

_ENOUGH_CHARACTERS = 400


def direction(text: str) -> str:
    """That of most of its letters. A browser goes by the first, and so turns Arabic round that opens with "BBC"."""
    if text.isascii():
        return "ltr"
    kinds = Counter(map(bidirectional, text[:_ENOUGH_CHARACTERS]))
    return "rtl" if kinds["R"] + kinds["AL"] > kinds["L"] else "ltr"
