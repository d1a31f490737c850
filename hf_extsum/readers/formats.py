"""Recognises a file's format, checks its size, and hands it to that format's reader."""

import os
import re
from importlib import import_module
from pathlib import Path
from typing import BinaryIO

from ..extras import needs_extra
from ..text.source import MAX_CHARACTERS
from .prose import Document

MAX_FILE_BYTES = 100_000_000
MAX_UNPACKED_BYTES = 200_000_000
_MOST_BYTES = {"plain": 4 * MAX_CHARACTERS, "markdown": MAX_CHARACTERS, "html": 2 * MAX_CHARACTERS}

SUFFIXES = {
    **dict.fromkeys([".txt", ".text"], "plain"),
    **dict.fromkeys([".md", ".markdown", ".mdx"], "markdown"),
    **dict.fromkeys([".html", ".htm", ".xhtml"], "html"),
    ".pdf": "pdf",
    ".docx": "word",
}
_OTHER_DOCUMENTS = re.compile(r"\.(?:doc|rtf|od[tp]|epub|mobi|pages|pptx?|mht(?:ml)?|ps)")
_UNSUPPORTED = re.compile(rf"{_OTHER_DOCUMENTS.pattern}|\.(?:ods|xlsx?|ipynb|zip|gz|png|jpe?g|gif|tiff?|webp|mp[34])")
_OPENS_HTML = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html)\b", re.IGNORECASE)
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_ADVICE = "save it as plain text, Markdown, HTML, PDF or DOCX."


def read_document(path: str | os.PathLike[str]) -> Document:
    """The prose and the title of a plain text, Markdown, HTML, PDF or DOCX file. `docs/files.md` has the rules."""
    with Path(path).open("rb") as file:
        return read_stream(file, os.fspath(path))


def read_stream(file: BinaryIO, name: str) -> Document:
    """`read_document` for an open file. `name` gives the suffix, and opens any error message."""
    try:
        head = file.read(1024)
        kind = _kind(head, Path(name).suffix.lower())
        limit = _MOST_BYTES.get(kind, MAX_FILE_BYTES)
        if len(data := head + file.read(limit)) > limit:
            raise ValueError(f"it is over the size limit of {limit // 10**6} MB; split it into parts.")
        with needs_extra("files", f"{name}: reading it"):
            reader = import_module(f".{kind}", __package__)
        document: Document = reader.read(data)
    except ValueError as error:
        raise ValueError(f"{name}: {error}") from None
    except RecursionError:
        raise ValueError(f"{name}: it is damaged: its markup is nested too deeply.") from None
    return document


def _kind(head: bytes, suffix: str) -> str:
    """Contents count for more than the name, since downloads are often misnamed."""
    if head.startswith(b"%PDF-"):
        return "pdf"
    if _OPENS_HTML.match(head) and SUFFIXES.get(suffix) != "markdown":
        return "html"
    if head.startswith(_OLD_OFFICE) and suffix == ".docx":
        raise ValueError("it needs a password, or is in Word's old .doc format; save a copy as DOCX without one.")
    if _UNSUPPORTED.fullmatch(suffix := ".rtf" if head.startswith(b"{\\rtf") else suffix):
        raise ValueError(f"{suffix} is an unsupported format; {_ADVICE}")
    return "word" if head.startswith(b"PK\x03\x04") else SUFFIXES.get(suffix, "plain")


def is_document(path: Path) -> bool:
    """Whether a file that was found in a folder is meant to be read. One of an unsupported format then says so."""
    return (suffix := path.suffix.lower()) in (*SUFFIXES, "") or bool(_OTHER_DOCUMENTS.fullmatch(suffix))


def check_unpacked(size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise ValueError(f"unpacked, it is over the size limit of {MAX_UNPACKED_BYTES // 10**6} MB.")
