"""Tables of texts and summaries as a `Dataset`."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from datasets import Dataset

from .columns import Columns, Row
from .records import Record, read_records
from .rows import build_dataset
from .sources import dataset_records, file_versions, with_columns


def load_files(paths: list[Path], columns: Columns) -> Dataset:
    def rows() -> Iterator[Row]:
        files = (with_columns(read_records(path, columns), columns, str(path), "text", "summary") for path in paths)
        return _rows(chain.from_iterable(files), columns)

    return build_dataset(rows, name=str(paths[0]), key=f"{file_versions(paths)} {columns}")


def convert_dataset(dataset: Dataset, columns: Columns, name: str) -> Dataset:
    def rows() -> Iterator[Row]:
        records = dataset_records(dataset.with_format(None), name)
        return _rows(with_columns(records, columns, name, "text", "summary"), columns)

    return build_dataset(rows, name=name, key=f"{dataset._fingerprint} {columns}")


def _rows(records: Iterator[Record], columns: Columns) -> Iterator[Row]:
    for number, (place, values) in enumerate(records):
        try:
            row = {"id": str(columns.identity(values, number)), **columns.to_input(values)}
            yield row | {"references": columns.references(values)}
        except ValueError as error:
            raise ValueError(f"{place}: {error}") from None
