"""`hf-extsum evaluate`."""

import json
from pathlib import Path

from ..data.corpus import choose_split, load_part
from ..evaluation.answering import BUDGET, evaluate_answers, format_answers
from ..evaluation.plots import plot_report
from ..evaluation.protocol import model_system
from ..evaluation.question_rows import as_retrieved, has_questions, usable_questions
from ..evaluation.report import evaluate_systems
from ..evaluation.tables import format_report
from ..hub.shipped import DEFAULT
from ..loading import load_summarizer
from .common import (
    DATA_HELP,
    MODEL_HELP,
    Parser,
    add_budget,
    add_columns,
    add_device,
    budget_of,
    check_options,
    columns_of,
)


def run(argv: list[str]) -> None:
    parser = Parser(
        prog="hf-extsum evaluate",
        description="Scores models on summaries, beside the baselines and the oracle, or on questions, beside BM25.",
    )
    parser.add_argument("--model", action="append", metavar="M", help=f"{MODEL_HELP}; repeat it to compare models")
    parser.add_argument("--data", required=True, help=DATA_HELP)
    parser.add_argument("--split", metavar="S", help="a split or a part of one (default: test, or else validation)")
    parser.add_argument("--json", action="store_true", help="print one JSON record for each system")
    parser.add_argument("--plots", type=Path, metavar="DIR", help="also draw the two analyses in this folder")
    asking = parser.add_argument_group("for a table of questions (the default length is 100 words)")
    asking.add_argument("--distractors", action="store_true", help="put each passage among nine of the table's others")
    asking.add_argument("--ranked", action="store_true", help="the passages are in a retriever's order, best first")
    asking.add_argument("--reranker", metavar="R", help="also score each model with this Hub cross-encoder")
    add_budget(parser)
    add_device(parser)
    add_columns(parser)
    args = parser.parse_args(argv)
    check_options(parser, budget := budget_of(args))

    summarizers = {name: load_summarizer(name, args.device, args.reranker) for name in args.model or [DEFAULT]}
    models = {name: model_system(own.model) for name, own in summarizers.items()}
    rows = choose_split(load_part(args.data, args.split, **columns_of(args)), args.data, "test", "validation")
    is_asked = has_questions(rows)
    for flag in ("plots",) if is_asked else ("distractors", "ranked", "reranker"):
        if getattr(args, flag):
            raise ValueError(
                f"Leave out --{flag}: {args.data} is a table of {'questions' if is_asked else 'summaries'}."
            )
    if is_asked:
        for name, own in summarizers.items() if args.reranker else ():
            models[f"{name} + reranker"] = model_system(own.model, own.reranker)
        questions = usable_questions(rows)
        questions = as_retrieved(questions, ranked=args.ranked) if args.distractors else questions
        records = evaluate_answers(models, questions, budget or BUDGET, ranked=args.ranked)
    else:
        records = evaluate_systems(models, rows, budget)
    print(
        "\n".join(map(json.dumps, records)) if args.json else (format_answers if is_asked else format_report)(records)
    )
    if args.plots:
        plot_report(records, args.plots)
