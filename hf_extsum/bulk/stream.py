"""A corpus as a stream of records, in constant memory."""

import hashlib
from collections.abc import Iterator, Mapping
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from ..data.columns import Columns
from ..data.records import Record, is_table, read_records
from ..data.sources import HUB_CONFIGS, Part, by_split, dataset_records, is_hub_data, not_data, with_columns
from ..readers.folders import visible_files


class Corpus(NamedTuple):
    records: Iterator[tuple[int, Record]]  # each after its number in the split
    version: str  # changes when the records do
    size: int | None  # about how many there are, where that is cheap to learn


def open_corpus(part: Part, columns: Columns) -> Corpus:
    if min(part.rows.start or 0, part.rows.stop or 0) < 0:
        raise ValueError("A corpus is streamed, so its rows cannot be counted from the end.")
    records, version, size = (_from_hub if is_hub_data(part.source) else _from_files)(part, columns)
    numbered = islice(enumerate(records), part.rows.start, part.rows.stop)
    return Corpus(numbered, f"{version} {part.rows}", size and len(range(size)[part.rows]))


def _from_hub(part: Part, columns: Columns) -> tuple[Iterator[Record], str, int | None]:
    from datasets import load_dataset  # slow to import, and files do not need it

    splits = load_dataset(part.source, HUB_CONFIGS.get(part.source), streaming=True)
    rows = splits[split := _choose(splits, part)]
    known = (rows.info.splits or {}).get(split)
    records = with_columns(dataset_records(rows, part.source), columns, part.source, "text")
    return records, f"{part.source} {split}", (known and known.num_examples) or None


def _from_files(part: Part, columns: Columns) -> tuple[Iterator[Record], str, int | None]:
    path = Path(part.source)
    files = visible_files(path)
    tables = list(filter(is_table, files))
    if splits := by_split(tables, path):
        tables = splits[_choose(splits, part)]
    elif part.split:
        raise ValueError(f"{path} has no splits, so there is no {part.split!r}; leave the split out.")
    if not tables:
        if path.is_file() and path.suffix.lower() != ".story":
            raise not_data(path)
        from ..data.corpus import load_corpus

        return dataset_records(rows := load_corpus(path), part.source), _survey(files)[0], len(rows)
    each = (with_columns(read_records(table, columns), columns, str(table), "text") for table in tables)
    return chain(next(each), chain.from_iterable(each)), *_survey(tables)


def _choose(splits: Mapping[str, Any], part: Part) -> str:
    if (split := part.split or (next(iter(splits)) if len(splits) == 1 else None)) not in splits:
        raise ValueError(f"Name one split of {part.source} ({', '.join(splits)}), as in {part.source}:{min(splits)}.")
    return str(split)


def _survey(paths: list[Path]) -> tuple[str, int | None]:
    """A digest of the contents, which is the same on every machine, and the rows if the format tells them."""
    digest, sizes = hashlib.sha256(), []
    for path in paths:
        lines = 0
        with path.open("rb") as file:
            while block := file.read(1 << 20):
                digest.update(block)
                lines += block.count(b"\n")
        if path.suffix.lower() == ".parquet":
            from pyarrow.parquet import read_metadata

            sizes.append(read_metadata(path).num_rows)
        elif path.suffix.lower() in (".jsonl", ".ndjson"):
            sizes.append(lines)
    return digest.hexdigest(), sum(sizes) if len(sizes) == len(paths) else None
