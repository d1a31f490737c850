"""Streams the records of a table file: CSV, TSV, JSON Lines or parquet."""

import gzip
import io
import json
import re
import zlib
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from ..readers.encoding import recognise
from .columns import Columns
from .delimited import read_delimited

_DELIMITED = (".csv", ".tsv", ".tab")
_JSON = (".jsonl", ".ndjson", ".json")
TABLE_SUFFIXES = (".parquet", *(suffix + packed for suffix in _DELIMITED + _JSON for packed in ("", ".gz")))

_BLOCK = 1 << 16
_FIRST_ODD_LINE = re.compile(rb"[\0-\x7f]*+[^\n]*+\n")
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
            is_delimited = name.endswith(_DELIMITED)
            encoding = _find_encoding(file) if is_delimited else json.detect_encoding(file.read(4))
            file.seek(0)
            lines = (line.removeprefix("\ufeff") for line in io.TextIOWrapper(file, encoding, "surrogateescape"))
            rows = read_delimited(lines, columns.count_known) if is_delimited else _read_json(lines)
            for number, values in rows:
                if isinstance(values, dict) and any(map(_is_undecoded, values.values())):
                    values = ValueError(
                        f"it has bytes that are not {encoding.replace('_', '-').upper()}; save it as UTF-8."
                    )
                yield Record(f"{path}, line {number}", values)
    except (ValueError, EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise ValueError(f"{path}: {error}") from None


def _find_encoding(file: io.BufferedIOBase) -> str:
    """Only a line that is not plain ASCII can tell, and the first may come late in a large file."""
    if b"\0" in (sample := file.read(_BLOCK)):  # UTF-16, or not text
        return recognise(sample).encoding
    while sample.isascii() and (block := file.read(_BLOCK)):
        sample = block
    sample += file.readline(_BLOCK)
    # Later lines are left out: one spoilt byte there would make all of a UTF-8 file look like Windows-1252.
    end = _FIRST_ODD_LINE.match(sample)
    return recognise(sample[: end.end()] if end else sample.rstrip(bytes(range(128, 256)))).encoding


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
