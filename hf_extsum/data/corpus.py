"""Recognises a data source and loads it."""

import os
from pathlib import Path

from datasets import Dataset, DatasetDict, load_dataset

from ..readers.folders import visible_files
from .columns import Columns
from .duc import is_duc, load_duc
from .records import is_table
from .sources import CNN_DAILYMAIL, HUB_CONFIGS, by_split, is_hub_data, not_data, parse_part
from .stories import load_stories
from .tables import convert_dataset, load_files


def load_cnn_dailymail(path: str | os.PathLike[str] | None = None) -> Dataset | DatasetDict:
    """CNN/Daily Mail from parquet or JSON Lines files, from `.story` folders or, with no path, from the Hub."""
    return load_corpus(CNN_DAILYMAIL if path is None else Path(path))


def load_corpus(
    source: str | os.PathLike[str] | Dataset | DatasetDict,
    *,
    text_column: str | None = None,
    summary_column: str | None = None,
    title_column: str | None = None,
    query_column: str | None = None,
    id_column: str | None = None,
) -> Dataset | DatasetDict:
    """Rows of `id`, `documents`, `titles`, `query` and `references`; a `DatasetDict` where the source has splits.

    `source` is a table file, a folder of them, a `.story` or DUC folder, a Hub id, or a data set in memory.
    """
    columns = Columns(text_column, summary_column, title_column, query_column, id_column)
    name = "The data set"
    if is_hub_data(source):
        name = str(source)
        source = load_dataset(name, HUB_CONFIGS.get(name))
    if isinstance(source, Dataset):
        return convert_dataset(source, columns, name)
    if isinstance(source, DatasetDict):
        return DatasetDict({split: convert_dataset(rows, columns, name) for split, rows in source.items()})

    path = Path(source)
    files = visible_files(path)
    if stories := [file for file in files if file.suffix.lower() == ".story"]:
        return load_stories(stories)
    tables = list(filter(is_table, files))
    if path.is_dir() and is_duc(file for file in files if not is_table(file)):
        return load_duc(path)
    if not tables:
        raise not_data(path)
    splits = by_split(tables, path)
    if not splits:
        return load_files(tables, columns)
    return DatasetDict({split: load_files(paths, columns) for split, paths in splits.items()})


def load_part(source: str, split: str | None = None, **columns: str | None) -> Dataset | DatasetDict:
    """Loads what `parse_part` reads."""
    source, split, rows = parse_part(source, split)
    data = load_corpus(source, **columns)
    if split is None and rows == slice(None):
        return data
    if isinstance(data, DatasetDict):
        data = choose_split(data, source, split or "")
    elif split:
        raise ValueError(f"{source} has no splits, so there is no {split!r}; leave the split out.")
    if not (numbers := range(len(data))[rows]):
        raise ValueError(f"That part of {source} holds no rows.")
    return data.select(numbers)


def choose_split(data: Dataset | DatasetDict, source: str, *preferred: str) -> Dataset:
    """The first of the preferred splits that exists, or all the data if it has no splits."""
    if isinstance(data, Dataset):
        return data
    for split in preferred:
        if split in data:
            return data[split]
    raise ValueError(f"{source} has no {preferred[0]!r} split; it has {', '.join(data)}.")
