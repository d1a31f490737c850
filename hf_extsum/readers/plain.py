"""Plain text files."""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from charset_normalizer import from_bytes

from ..text.source import MAX_CHARACTERS

_MAX_BYTES = 4 * MAX_CHARACTERS
_OTHER_FORMATS = {".pdf", ".doc", ".docx", ".odt", ".rtf", ".epub", ".html", ".htm"}
_BINARY = re.compile("[\x00-\x06\x0e-\x19]")


@dataclass(frozen=True)
class Document:
    """A file's prose. Plain text has no title."""

    text: str
    title: str | None = None


def read_document(path: str | os.PathLike[str]) -> Document:
    """Reads a text file in UTF-8, UTF-16 or Windows-1252. Every kind of line end becomes `\\n`."""
    path = Path(path)
    with path.open("rb") as file:
        if path.suffix.lower() in _OTHER_FORMATS:
            raise ValueError(f"{path}: {path.suffix} files are not supported; save it as plain text.")
        return Document(decode(file, str(path)))


def decode(file: BinaryIO, name: str) -> str:
    """The text in an open file; `name` is for the error messages."""
    data = file.read(_MAX_BYTES + 1)
    if len(data) > _MAX_BYTES:
        raise ValueError(f"{name} is over the limit of {MAX_CHARACTERS:,} characters; split it into parts.")
    try:
        text = data.decode(find_encoding(data))
    except ValueError as error:
        raise ValueError(f"{name}: {error}") from None
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def find_encoding(data: bytes) -> str:
    match = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    if match is None or _BINARY.search(str(match)):
        raise ValueError("it is not a text file: it is binary, or not in UTF-8, UTF-16 or Windows-1252.")
    return match.encoding
