"""Tables of texts and summaries: parquet, JSON Lines, or a `Dataset`."""

import json
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow
import pyarrow.parquet
from datasets import Dataset

from .rows import Row, build_dataset, file_versions

TABLE_SUFFIXES = (".parquet", ".jsonl", ".ndjson", ".json")

_USUAL_NAMES = {
    "text": ("documents", "text", "article", "document"),
    "summary": ("references", "summary", "highlights", "abstract"),
    "title": ("titles", "title"),
    "query": ("query", "question"),
    "id": ("id",),
}


class Columns(NamedTuple):
    """Column names that the user gave; the others are found by their usual names."""

    text: str | None = None
    summary: str | None = None
    title: str | None = None
    query: str | None = None
    id: str | None = None


def load_files(paths: list[Path], columns: Columns) -> Dataset:
    def rows() -> Iterator[Row]:
        return _rows((record for path in paths for record in _read(path)), columns)

    return build_dataset(rows, name=str(paths[0]), key=f"{file_versions(paths)} {columns}")


def convert_dataset(dataset: Dataset, columns: Columns, name: str) -> Dataset:
    def rows() -> Iterator[Row]:
        return _rows(((f"{name}, row {n}", record) for n, record in enumerate(dataset.with_format(None), 1)), columns)

    return build_dataset(rows, name=name, key=f"{dataset._fingerprint} {columns}")


def _read(path: Path) -> Iterator[tuple[str, Any]]:
    """Each record, after the words that locate it in an error message."""
    if path.suffix.lower() == ".parquet":
        try:
            batches = pyarrow.parquet.ParquetFile(path).iter_batches(1024)
            for number, record in enumerate((record for batch in batches for record in batch.to_pylist()), 1):
                yield f"{path}, row {number}", record
        except (pyarrow.ArrowException, OSError) as error:
            raise ValueError(f"{path} is not a readable parquet file: {error}") from None
        return
    with path.open("rb") as file:
        for number, line in enumerate(file, 1):
            try:
                if line.strip():
                    yield f"{path}, line {number}", json.loads(line)
            except ValueError as error:
                cause = getattr(error, "msg", "not UTF-8")
                raise ValueError(f"{path}, line {number} is not valid JSON Lines ({cause}).") from None


def _rows(records: Iterable[tuple[str, Any]], columns: Columns) -> Iterator[Row]:
    for number, (place, record) in enumerate(records):
        try:
            yield _row(record, columns, number)
        except ValueError as error:
            raise ValueError(f"{place}: {error}") from None


def _row(record: Any, columns: Columns, number: int) -> Row:
    if not isinstance(record, Mapping):
        raise ValueError(f"expected an object with a text and a summary, not {type(record).__name__}.")
    present = {name.strip().lower(): name for name in record}
    found: dict[str, Any] = {}
    for role, given in columns._asdict().items():
        names = (given.lower(),) if given else _USUAL_NAMES[role]
        found[role] = next((present[name] for name in names if name in present), None)
        if found[role] is None and (given or role in ("text", "summary")):
            raise ValueError(f"no {role} column ({' or '.join(names)}) among {', '.join(record) or 'none'}.")

    text, identity, query = (record.get(found[role]) for role in ("text", "id", "query"))
    # A list is several documents in a `documents` column, and one document's sentences in any other.
    documents = text if isinstance(text, list) and found["text"].lower() == "documents" else [text]
    documents = [] if text is None else [d if isinstance(d, str) else _strings(d, found["text"]) for d in documents]
    titles = _strings(record.get(found["title"]), found["title"])
    if titles and documents and len(titles) != len(documents):
        raise ValueError(f"{len(titles)} titles for {len(documents)} documents.")
    return {
        "id": str(number if identity is None else identity),
        "documents": documents,
        "titles": titles if any(titles) and documents else None,
        "query": " ".join(_strings(query, found["query"])) or None,
        "references": [text for text in _strings(record[found["summary"]], found["summary"]) if text.strip()],
    }


def _strings(value: Any, column: str) -> list[str]:
    values = [] if value is None else value if isinstance(value, list) else [value]
    for item in values:
        if item is not None and not isinstance(item, str):
            raise ValueError(f"the column {column!r} holds {type(item).__name__}, not text.")
    return [item or "" for item in values]
