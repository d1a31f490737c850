"""Streams the records of a table file: CSV, TSV, JSON Lines or parquet."""

import gzip
import io
import json
import re
import zlib
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import IO, Any, NamedTuple

from ..readers.encoding import recognise
from .columns import Columns
from .delimited import read_delimited

_DELIMITED = (".csv", ".tsv", ".tab")
_JSON = (".jsonl", ".ndjson", ".json")
TABLE_SUFFIXES = (".parquet", *(suffix + packed for suffix in _DELIMITED + _JSON for packed in ("", ".gz")))

_BLOCK = 1 << 16
_UNDECODED = re.compile("[\udc80-\udcff]")


class Record(NamedTuple):
    place: str  # locates it in an error message
    values: Any  # by column name, or the ValueError that reading it gave


def is_table(path: Path) -> bool:
    return path.name.lower().endswith(TABLE_SUFFIXES)


def read_records(path: Path, columns: Columns) -> Iterator[Record]:
    """A fault of one record is given in its place. A fault of the whole file raises."""
    name = path.name.lower().removesuffix(".gz")
    if name.endswith(".parquet"):
        yield from _read_parquet(path, columns)
        return
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            lines, encoding = _lines(file)  # type: ignore[arg-type]
            rows = read_delimited(lines, columns.count_known) if name.endswith(_DELIMITED) else _read_json(lines)
            for number, values in rows:
                if isinstance(values, dict) and any(map(_is_undecoded, values.values())):
                    values = ValueError(f"it has bytes that are not {encoding}, as the file's others are.")
                yield Record(f"{path}, line {number}", values)
    except (ValueError, EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise ValueError(f"{path}: {error}") from None


def _lines(file: IO[bytes]) -> tuple[Iterator[str], str]:
    """Only a part that is not plain ASCII can tell the encoding, and it may come late in a large file."""
    sample = file.read(_BLOCK)
    if b"\0" not in sample:
        sample += file.readline(_BLOCK)
        while sample.isascii() and (block := file.read(_BLOCK) + file.readline(_BLOCK)):
            sample = block
        sample = sample.rstrip(bytes(range(128, 256))) or sample  # the limit may have cut a character
    encoding = recognise(sample).encoding
    file.seek(0)
    lines = io.TextIOWrapper(file, encoding, errors="surrogateescape")
    return (line.removeprefix("\ufeff") for line in lines), encoding


def _is_undecoded(value: Any) -> bool:
    return isinstance(value, str) and not value.isascii() and bool(_UNDECODED.search(value))


def _read_json(lines: Iterator[str]) -> Iterator[tuple[int, Any]]:
    numbered = ((number, line) for number, line in enumerate(lines, 1) if line.strip())
    if (first := next(numbered, None)) is None:
        return
    if re.match(r"\s*\[\s*(?:\{|$)", first[1]):  # one array, which cannot be streamed
        yield from ((first[0], values) for values in json.loads(first[1] + "".join(lines), strict=False))
        return
    for number, line in chain([first], numbered):
        try:
            yield number, _decode_json(line)
        except (ValueError, RecursionError) as error:
            yield number, ValueError(f"it is not valid JSON Lines ({getattr(error, 'msg', error)}).")


_decode_json = json.JSONDecoder(strict=False).decode


def _read_parquet(path: Path, columns: Columns) -> Iterator[Record]:
    import pyarrow.parquet  # slow to import, for a command that may not need it

    try:
        with pyarrow.parquet.ParquetFile(path, buffer_size=1 << 20, pre_buffer=False) as file:
            # Other columns are named, for error messages, but not read.
            blank = dict.fromkeys(file.schema_arrow.names)
            batches = file.iter_batches(256, columns=[n for n in blank if columns.count_known([n])], use_threads=False)
            for number, values in enumerate((values for batch in batches for values in batch.to_pylist()), 1):
                yield Record(f"{path}, row {number}", blank | values)
    except (pyarrow.ArrowException, OSError) as error:
        raise ValueError(f"{path} is not a readable parquet file: {error}") from None
