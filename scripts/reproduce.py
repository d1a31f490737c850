"""Trains the shipped SRSum and CoverSum models, and makes the tables and figures of the docs.

python scripts/reproduce.py --data FOLDER [PART...]

Stop it at any time: the same command goes on where it was. After a change to the training code, use a new --work.
"""

import argparse
import os
import warnings
from collections.abc import Callable
from pathlib import Path

import datasets
import transformers
from experiments import comparison, coversum_tables, neusum_tables, srsum_tables
from experiments.corpora import Corpora
from experiments.coversum_training import second_stage
from experiments.output import Output
from experiments.srsum_folds import Folds
from experiments.srsum_training import TEST_YEARS, train_shipped

DOCS = Path(__file__).parent.parent / "docs"

PARTS: dict[str, Callable[[Corpora, Path, Output], object]] = {
    "train-srsum": lambda data, work, _: [train_shipped(name, data, work) for name in TEST_YEARS],
    "train-coversum": lambda data, work, _: second_stage(data, work),
    "srsum": lambda data, work, output: srsum_tables.report(Folds(data, work), output),
    "neusum": neusum_tables.report,
    "coversum": coversum_tables.report,
    "comparison": comparison.report,
}


def main() -> None:
    root = os.environ.get("HF_EXTSUM_DATA")
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)} (default: all)")
    parser.add_argument("--data", type=Path, default=root, required=not root, help="see docs/results.md for its layout")
    parser.add_argument(
        "--work", type=Path, default=Path("runs"), help="for models, scores and figures (default: runs)"
    )
    parser.add_argument("--update-docs", action="store_true", help="also write the tables and figures into docs/")
    args = parser.parse_args()
    if unknown := set(args.parts) - set(PARTS):
        parser.error(f"no part {min(unknown)!r}; choose from {', '.join(PARTS)}")

    datasets.disable_progress_bars()
    transformers.logging.disable_progress_bar()
    warnings.filterwarnings("ignore", "Much of this text")
    output = Output(DOCS / "images", DOCS) if args.update_docs else Output(args.work / "images", None)
    try:
        for part in args.parts or PARTS:
            PARTS[part](Corpora(args.data), args.work, output)
    except (ValueError, OSError) as error:
        raise SystemExit(f"error: {error}") from None


if __name__ == "__main__":
    main()
