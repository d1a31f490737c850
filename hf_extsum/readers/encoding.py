"""Bytes to text."""

import math
import re
from pathlib import Path

from charset_normalizer import CharsetMatch, from_bytes

_ENCODINGS = ["utf_16", "utf_8", "cp1252"]  # UTF-16 fits only after a byte-order mark
_BINARY = re.compile("[\x00-\x06\x0e-\x19]")


def decode(data: bytes) -> str:
    """UTF-8, UTF-16 or Windows-1252. Every kind of line end becomes `\\n`."""
    text = str(recognise(data)).removeprefix("\ufeff")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def recognise(data: bytes) -> CharsetMatch:
    # The first that fits is right. By its own ranking, the library takes some valid UTF-8 for Windows-1252.
    matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False, steps=1)
    match = min(matches, key=lambda match: _ENCODINGS.index(match.encoding), default=None)
    if match is None or _BINARY.search(str(match), 0, 8_000):
        raise ValueError("it is not a text file: an unsupported format, or not in UTF-8, UTF-16 or Windows-1252.")
    return match


def read_text(path: Path) -> str:
    try:
        return decode(path.read_bytes())
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
