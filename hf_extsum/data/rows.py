"""The one row layout that every loader gives, cached on disk so that a corpus need not fit in memory."""

import hashlib
from collections.abc import Callable, Iterator
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from datasets import Dataset, Features, List, Value
from datasets.exceptions import DatasetGenerationError

from .columns import Row

_PACKAGE = Path(__file__).parent.parent


@cache
def code_version(*patterns: str) -> str:
    """A digest of the package files that match, so that a cache never outlives the code that filled it."""
    digest = hashlib.sha256(version("sentencex").encode())
    for path in sorted(path for pattern in patterns for path in _PACKAGE.glob(pattern)):
        digest.update(path.read_bytes())
    return digest.hexdigest()


def build_dataset(rows: Callable[[], Iterator[Row]], *, name: str, key: str) -> Dataset:
    """Rows of `id`, `documents`, `titles`, `query` and `references`. `key` must change whenever they would."""
    first = next((row for row in rows() if row["documents"]), None)
    if first is None:
        raise ValueError(f"{name} holds no text.")
    is_split = not isinstance(first["documents"][0], str)
    text = Value("string")
    features: dict[str, Any] = {
        "id": text,
        "documents": List(List(text) if is_split else text),
        "titles": List(text),
        "query": text,
        "references": List(text),
        **{limit: Value("int32") for limit in ("max_words", "max_bytes") if limit in first},
    }

    def checked() -> Iterator[Row]:
        for row in rows():
            if any(isinstance(document, str) == is_split for document in row["documents"]):
                raise ValueError(f"{name}, row {row['id']}: some texts are strings and some are lists of sentences.")
            yield row

    fingerprint = hashlib.sha256((key + code_version("data/*.py", "readers/*.py", "text/*.*")).encode()).hexdigest()
    try:
        return Dataset.from_generator(checked, features=Features(features), fingerprint=fingerprint[:32])
    except DatasetGenerationError as error:
        raise error.__cause__ or error from None
