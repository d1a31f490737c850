"""Training and scoring that go on where they stopped: what is finished on disk is not done again."""

import json
import shutil
import sys
from collections.abc import Callable, Iterable
from contextlib import redirect_stdout
from itertools import chain
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from datasets import Dataset
from transformers import set_seed

from hf_extsum import ExtractiveTrainer, ExtractiveTrainingArguments, model_from_glove
from hf_extsum.data.columns import Row
from hf_extsum.evaluation.protocol import System, headline_scores, run_system
from hf_extsum.loading import load_model
from hf_extsum.models.base import ExtractiveModel
from hf_extsum.models.configuration import ExtractiveConfig

Rows: TypeAlias = Dataset | list[Row]


def train(
    folder: Path,
    start: ExtractiveConfig | Path,
    data: Callable[[], list[Rows]],
    *,
    glove: Path,
    validation: list[Rows] | None = None,
    words_from: list[Rows] | None = None,  # the rows that give the vocabulary, if not those that it trains on
    seed: int = 0,
    **arguments: Any,
) -> ExtractiveModel:
    """The model in `folder`, which is trained first if need be: from GloVe, or from the model in another folder."""
    if not (folder / "trainer_state.json").exists():
        print(f"Training {folder}", file=sys.stderr)
        set_seed(seed)
        sets = _datasets(data())
        model = (
            load_model(str(start))
            if isinstance(start, Path)
            else model_from_glove(start, chain(*(words_from or sets)), glove, learn_words=True)
        )
        defaults = {
            "fine_tune": False,
            "seed": seed,
            "disable_tqdm": True,
            "overwrite_output_dir": True,
            "per_device_eval_batch_size": 16,
        }
        args = ExtractiveTrainingArguments(str(folder), **(defaults | arguments))
        with redirect_stdout(sys.stderr):
            trainer = ExtractiveTrainer(
                model, args, train_dataset=sets, eval_dataset=validation and _datasets(validation)
            )
            trainer.train(True)
        trainer.save_model()
        trainer.save_state()
        for checkpoint in folder.glob("checkpoint-*"):
            shutil.rmtree(checkpoint)
    return load_model(str(folder))


def remembered(path: Path, compute: Callable[[], Any]) -> Any:
    if not path.exists():
        text = json.dumps(compute(), default=np.ndarray.tolist)
        path.parent.mkdir(parents=True, exist_ok=True)
        (partial := path.with_suffix(".partial")).write_text(text)
        partial.replace(path)
    return json.loads(path.read_text())


def scores(system: System, rows: Iterable[Row], **budget: Any) -> np.ndarray:
    """[rows, metrics] in percent, under the rows' own protocol."""
    return 100 * np.array([headline_scores(row, result) for row, result in run_system(system, rows, budget)])


def _datasets(sets: list[Rows]) -> list[Dataset]:
    return [rows if isinstance(rows, Dataset) else Dataset.from_list(rows) for rows in sets if len(rows)]
