"""Recognises a data source and loads it."""

import os
import re
from pathlib import Path

from datasets import Dataset, DatasetDict, load_dataset

from ..hub.shipped import is_hub_id
from .duc import is_duc, load_duc
from .rows import visible_files
from .stories import load_stories
from .tables import TABLE_SUFFIXES, Columns, convert_dataset, load_files

CNN_DAILYMAIL = "abisee/cnn_dailymail"

_HUB_CONFIGS = {CNN_DAILYMAIL: "3.0.0"}
_SPLIT_NAMES = {"train": "train|training", "validation": "validation|valid|val|dev", "test": "test"}
_PART = re.compile(r"(?P<split>\w*)(?:\[(?P<start>-?\d*):(?P<stop>-?\d*)\])?")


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
    if isinstance(source, str) and is_hub_id(source) and not source.lower().endswith(TABLE_SUFFIXES):
        name, source = source, load_dataset(source, _HUB_CONFIGS.get(source))
    if isinstance(source, Dataset):
        return convert_dataset(source, columns, name)
    if isinstance(source, DatasetDict):
        return DatasetDict({split: convert_dataset(rows, columns, name) for split, rows in source.items()})

    path = Path(source)
    files = visible_files(path)
    if stories := [file for file in files if file.suffix.lower() == ".story"]:
        return load_stories(stories)
    tables = [file for file in files if file.suffix.lower() in TABLE_SUFFIXES]
    if path.is_dir() and is_duc(file for file in files if file.suffix.lower() not in TABLE_SUFFIXES):
        return load_duc(path)
    if not tables:
        raise ValueError(f"{path} is not data that can be read: give parquet, JSON Lines, .story or DUC files.")
    splits = {} if path.is_file() else _by_split(tables, path)
    if not splits:
        return load_files(tables, columns)
    return DatasetDict({split: load_files(paths, columns) for split, paths in splits.items()})


def load_part(source: str, split: str | None = None, **columns: str | None) -> Dataset | DatasetDict:
    """Loads `SOURCE` or `SOURCE:PART`, where a part is `train`, `train[:500]` or `[500:]`."""
    named = re.fullmatch(rf"(.+?):(?=.)({_PART.pattern})", source)
    if named and not Path(source).exists():
        source, split = named.group(1, 2)
    data = load_corpus(source, **columns)
    if split is None:
        return data
    if not (part := _PART.fullmatch(split)):
        raise ValueError(f"{split!r} is not a split; write it as test, or with rows as train[:500].")
    if isinstance(data, DatasetDict):
        data = choose_split(data, source, part["split"])
    elif part["split"]:
        raise ValueError(f"{source} has no splits, so there is no {part['split']!r}; leave the split out.")
    rows = range(len(data))[slice(*(int(end) if end else None for end in part.group("start", "stop")))]
    if not rows:
        raise ValueError(f"{split} of {source} holds no rows.")
    return data.select(rows)


def choose_split(data: Dataset | DatasetDict, source: str, *preferred: str) -> Dataset:
    """The first of the preferred splits that exists, or all the data if it has no splits."""
    if isinstance(data, Dataset):
        return data
    for split in preferred:
        if split in data:
            return data[split]
    raise ValueError(f"{source} has no {preferred[0]!r} split; it has {', '.join(data)}.")


def _by_split(tables: list[Path], folder: Path) -> dict[str, list[Path]]:
    splits = {}
    for split, names in _SPLIT_NAMES.items():
        pattern = re.compile(rf"(?<![a-z])(?:{names})(?![a-z])", re.IGNORECASE)
        if paths := [path for path in tables if pattern.search(str(path.relative_to(folder)))]:
            splits[split] = paths
    # Sibling folders may hold versions of one corpus, and joining those would leak test rows into training.
    for paths in splits.values():
        if len(parents := sorted({str(path.parent) for path in paths})) > 1:
            raise ValueError(f"{folder} holds several data sets; choose one of {', '.join(parents)}.")
    return splits
