"""Trains the shipped models, and makes the tables and figures of the docs.

python scripts/reproduce.py --data FOLDER [PART...]

Stop it at any time: the same command goes on where it was. After a change to the training code, use a new --work.
"""

from collections.abc import Callable
from pathlib import Path

from experiments import (
    answers_tables,
    answers_training,
    comparison,
    coversum_tables,
    fine_tuning,
    neusum_tables,
    srsum_tables,
    text_layer,
)
from experiments.assembly import drop_untrained_words, with_answers
from experiments.command import run_parts
from experiments.corpora import Corpora
from experiments.coversum_training import train_coverage
from experiments.neusum_training import SHIPPED, train_neusum
from experiments.output import Output
from experiments.srsum_training import TEST_YEARS, train_shipped


def train_coversum(data: Corpora, work: Path, _: Output) -> None:
    """Both networks, each trained first if need be, as one model."""
    coverage = train_coverage(data, work)
    drop_untrained_words(coverage, data.glove)
    answers = answers_training.load(answers_training.train(data, work))
    with_answers(coverage, *answers).save_pretrained(work / "coversum")


PARTS: dict[str, Callable[[Corpora, Path, Output], object]] = {
    "train-srsum": lambda data, work, _: [train_shipped(name, data, work) for name in TEST_YEARS],
    "train-neusum": lambda data, work, _: train_neusum(data, work / SHIPPED, {}),
    "train-coverage": lambda data, work, _: train_coverage(data, work),
    "train-answers": lambda data, work, _: answers_training.train(data, work),
    "train-coversum": train_coversum,
    "srsum": srsum_tables.report,
    "neusum": neusum_tables.report,
    "neusum-departures": neusum_tables.report_departures,
    "coversum": coversum_tables.report,
    "questions": answers_tables.report,
    "left-out": coversum_tables.report_left_out,
    "text-layer": text_layer.report,
    "fine-tuning": fine_tuning.report,
    "comparison": comparison.report,
}

if __name__ == "__main__":
    run_parts(__doc__, PARTS)
