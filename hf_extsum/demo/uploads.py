"""Reads an upload in memory. Its text goes back to the browser, which alone keeps it."""

import threading
import warnings
from io import BytesIO
from typing import Any

from ..readers import read_stream
from ..text.words import count_words
from .service import MAX_CHARACTERS

MAX_FILE_BYTES = 20_000_000
TOO_LARGE = f"It is over the limit of {MAX_FILE_BYTES // 10**6} MB for a file."

# Warnings are caught for the whole process, and one visitor's must not reach another.
_ONE_AT_A_TIME = threading.Lock()


def read_upload(name: str, data: bytes) -> dict[str, Any]:
    """The file as the page holds it. The page shows an error under the file's name, so it does not repeat that."""
    if len(data) > MAX_FILE_BYTES:
        raise ValueError(TOO_LARGE)
    with _ONE_AT_A_TIME, warnings.catch_warnings(record=True, action="always", category=UserWarning) as caught:
        try:
            document = read_stream(BytesIO(data), name)
        except ValueError as error:
            cause = str(error).removeprefix(f"{name}: ")
            raise ValueError(cause[:1].upper() + cause[1:]) from None
    if not document.text.strip():
        raise ValueError("It holds no text.")
    if len(document.text) > MAX_CHARACTERS:
        raise ValueError(f"It has {len(document.text):,} characters, and the demo's limit is {MAX_CHARACTERS:,}.")
    pages = f"{document.pages[-1][1]:,} pages, " if len(document.pages) > 1 else ""
    return {
        "name": name,
        "about": f"{pages}{count_words(document.text):,} words",
        "notes": [str(warning.message) for warning in caught or () if warning.category is UserWarning],
        "document": vars(document),
    }
