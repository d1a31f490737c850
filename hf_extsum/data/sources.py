"""What the name of a data source refers to: files by split, a Hub id, and a part of either."""

import hashlib
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from ..hub.shipped import is_hub_id
from .columns import Columns
from .records import TABLE_SUFFIXES, Record

CNN_DAILYMAIL = "abisee/cnn_dailymail"
HUB_CONFIGS = {CNN_DAILYMAIL: "3.0.0"}

_SPLIT_NAMES = {"train": "train|training", "validation": "validation|valid|val|dev", "test": "test"}
_PART = re.compile(r"(?P<split>\w*)(?:\[(?P<start>-?\d*):(?P<stop>-?\d*)\])?")
_WORKBOOKS = (".xlsx", ".xls", ".ods", ".numbers")
_RECORDS_TO_SEE_COLUMNS = 100


class Part(NamedTuple):
    source: str
    split: str | None
    rows: slice


def parse_part(source: str, part: str | None = None) -> Part:
    """Reads `SOURCE` or `SOURCE:PART`, where a part is `train`, `train[:500]` or `[500:]`."""
    named = re.fullmatch(rf"(.+?):(?=.)({_PART.pattern})", source)
    if named and not Path(source).exists():
        source, part = named.group(1, 2)
    if not (match := _PART.fullmatch(part or "")):
        raise ValueError(f"{part!r} is not a split; write it as test, or with rows as train[:500].")
    rows = slice(*(int(end) if end else None for end in match.group("start", "stop")))
    return Part(source, match["split"] or None, rows)


def is_hub_data(source: object) -> bool:
    return isinstance(source, str) and is_hub_id(source) and not source.lower().endswith(TABLE_SUFFIXES + _WORKBOOKS)


def not_data(path: Path) -> ValueError:
    if path.suffix.lower() in _WORKBOOKS:
        return ValueError(f"{path} is a workbook; save its sheet as CSV.")
    return ValueError(f"{path} is not data that can be read: give CSV, TSV, JSON Lines, parquet, .story or DUC files.")


def file_versions(paths: Iterable[Path]) -> str:
    """Changes when any of the files does."""
    states = [(str(path.resolve()), (s := path.stat()).st_size, s.st_mtime_ns, s.st_ctime_ns) for path in paths]
    return hashlib.sha256(repr(states).encode()).hexdigest()


def by_split(tables: list[Path], folder: Path) -> dict[str, list[Path]]:
    """The files whose names say that they are a split; none for a single file."""
    splits = {}
    for split, names in _SPLIT_NAMES.items() if folder.is_dir() else ():
        pattern = re.compile(rf"(?<![a-z])(?:{names})(?![a-z])", re.IGNORECASE)
        if paths := [path for path in tables if pattern.search(str(path.relative_to(folder)))]:
            splits[split] = paths
    # Sibling folders may hold versions of one corpus, and joining those would leak test rows into training.
    for paths in splits.values():
        if len(parents := sorted({str(path.parent) for path in paths})) > 1:
            raise ValueError(f"{folder} holds several data sets; choose one of {', '.join(parents)}.")
    return splits


def dataset_records(rows: Iterable[Any], name: str) -> Iterator[Record]:
    return (Record(f"{name}, row {number}", values) for number, values in enumerate(rows, 1))


def with_columns(records: Iterator[Record], columns: Columns, name: str, *roles: str) -> Iterator[Record]:
    """The records, once their first few have shown the columns. Any one of them may still lack a value."""
    first = list(islice(records, _RECORDS_TO_SEE_COLUMNS))
    if readable := [record.values for record in first if isinstance(record.values, Mapping)]:
        try:
            columns.require(dict.fromkeys(chain(*readable)), *roles)
        except ValueError as error:
            raise ValueError(f"{name}: {error}") from None
    return chain(first, records)
