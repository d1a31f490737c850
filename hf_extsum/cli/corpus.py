"""`hf-extsum summarize --corpus`."""

import argparse
import sys
from typing import Any

from ..bulk.run import summarize_corpus
from ..bulk.team import Team
from ..data.columns import Columns
from ..data.sources import parse_part
from .common import load_pipeline


def run_corpus(args: argparse.Namespace, options: dict[str, Any]) -> int:
    team = Team(cpu=args.device == "cpu")
    summarize = load_pipeline(args.model, args.device or team.state.device, num_workers=args.workers)
    columns = Columns(args.text_column, None, args.title_column, args.query_column, args.id_column)
    part = parse_part(args.corpus, args.split)
    rows, errors = summarize_corpus(summarize, part, args.output, columns=columns, options=options, team=team)
    team.everyone(lambda: None)  # one that left early would break the others' connection
    team.state.destroy_process_group()
    if team.rank == 0:
        print(f"{args.output}: {rows:,} row{'s' * (rows != 1)}, {errors:,} error{'s' * (errors != 1)}", file=sys.stderr)
    return 1 if errors else 0
