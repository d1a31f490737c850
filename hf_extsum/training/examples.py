"""Turns rows into model inputs and targets, through a parallel and cached `datasets.map`."""

import hashlib
import logging
import os
from dataclasses import dataclass, replace
from typing import Any

from datasets import Dataset, Features, List, Value

from ..data.columns import Row
from ..data.rows import code_version
from ..evaluation.protocol import references_of
from ..models.base import ExtractiveModel, Targets
from ..models.batch import FIELDS
from ..models.processing import ExtractiveProcessor
from ..text.source import Source, parse_input

logger = logging.getLogger(__name__)

_ROWS_FOR_A_PROCESS = 2_000


def training_view(row: Row, max_sentences: int | None) -> Source:
    """The part of a row that training reads."""
    try:
        source = parse_input(row)
    except ValueError as error:
        raise ValueError(f"Row {row.get('id', '')}: {error}") from None
    if max_sentences is None:
        return source
    return replace(source, sentences=[sentence for sentence in source.sentences if sentence.position < max_sentences])


def prepare_examples(
    rows: Dataset, model: ExtractiveModel, *, workers: int | None = None, is_training: bool = True
) -> Dataset:
    """One example for each row that has something to teach. For training, it reports those that have not."""
    if not len(rows):
        raise ValueError("The data holds no rows.")
    references_of(rows[0])  # a wrong layout fails here, before any process starts
    prepare = _Prepare(model.require_processor(), model.targets(), model.config.max_train_sentences)
    code = code_version("text/*.*", "rouge/*.py", "models/processing.py", "models/*/targets.py", "training/examples.py")
    settings = (rows._fingerprint, prepare.processor.words, prepare.targets, prepare.max_sentences, code)
    workers = workers or min(os.cpu_count() or 1, len(rows) // _ROWS_FOR_A_PROCESS)
    types = {**dict.fromkeys(FIELDS, "int32"), **prepare.targets.columns}
    examples = rows.with_format(None).map(
        prepare,
        batched=True,
        batch_size=200,
        remove_columns=rows.column_names,
        features=Features({name: List(Value(dtype)) for name, dtype in types.items()}),
        num_proc=workers if workers > 1 else None,
        new_fingerprint=hashlib.sha256(repr(settings).encode()).hexdigest()[:32],
        desc="Preparing targets",
    )
    if not is_training:
        return examples.with_format("numpy")
    reason = "an empty text, no summary, or a summary that shares no word pair with its text"
    if not len(examples):
        raise ValueError(f"No row can be trained on: each has {reason}.")
    if skipped := len(rows) - len(examples):
        logger.warning(f"Skipped {skipped:,} of {len(rows):,} rows with {reason}.")
    return examples.with_format("numpy")


@dataclass(frozen=True)
class _Prepare:
    """Holds all that the examples depend on, and so all that goes into the cache's key."""

    processor: ExtractiveProcessor
    targets: Targets
    max_sentences: int | None

    def __call__(self, batch: dict[str, list[Any]]) -> dict[str, list[Any]]:
        columns: dict[str, list[Any]] = {name: [] for name in (*FIELDS, *self.targets.columns)}
        for values in zip(*batch.values(), strict=True):
            row = dict(zip(batch, values, strict=True))
            source, references = training_view(row, self.max_sentences), references_of(row)
            if source.sentences and references and (targets := self.targets(source, references)):
                for name, array in (self.processor.encode(source) | targets).items():
                    columns[name].append(array)
        return columns
