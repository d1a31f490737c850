"""`hf-extsum summarize`."""

import io
import json
import sys
from pathlib import Path

from ..hub.shipped import DEFAULT
from ..models.options import Options
from ..models.results import as_lines
from ..readers import decode, read_document
from .common import DATA_HELP, MODEL_HELP, Parser, add_budget, add_columns, add_device, budget_of, load_pipeline


def run(argv: list[str]) -> int:
    parser = Parser(prog="hf-extsum summarize", description="Prints a text's best sentences, one a line.")
    parser.add_argument("files", nargs="*", metavar="FILE", help="text files; - or none is standard input")
    parser.add_argument("--model", default=DEFAULT, metavar="M", help=f"{MODEL_HELP} (default: %(default)s)")
    parser.add_argument("--query", metavar="Q", help="a question to focus on, for a model that can use one")
    parser.add_argument("--together", action="store_true", help="make one summary of all the files")
    parser.add_argument("--json", action="store_true", help="print one JSON result a line")
    parser.add_argument("--explain", action="store_true", help="with --json, add why each sentence was chosen")
    add_budget(parser)
    add_device(parser)
    parser.add_argument("--workers", type=int, metavar="N", help="processes for many inputs (default: one a core)")
    corpus = parser.add_argument_group("a whole corpus, resumably")
    corpus.add_argument("--corpus", metavar="DATA", help=DATA_HELP)
    corpus.add_argument("--output", type=Path, metavar="OUT.jsonl", help="gets one result a row")
    corpus.add_argument("--split", metavar="S", help="the split, if the corpus has several")
    add_columns(corpus, ("text", "title", "query", "id"))
    args = parser.parse_intermixed_args(argv)
    if args.corpus or args.output:
        if args.files or args.together or not (args.corpus and args.output):
            parser.error("--corpus and --output go together, and take no files")
        from .corpus import run_corpus

        return run_corpus(args, {**budget_of(args), "query": args.query, "explain": args.explain})
    if not args.files and sys.stdin.isatty():
        parser.error("give a file, or - for standard input")
    if args.explain and not args.json:
        parser.error("--explain needs --json")
    Options.from_keywords(budget := budget_of(args))

    names = args.files or ["-"]
    texts = [decode(sys.stdin.buffer, "Standard input") if name == "-" else read_document(name).text for name in names]
    summarize = load_pipeline(args.model, args.device, num_workers=args.workers, warm_up=False)
    results = summarize(
        {"documents": texts} if args.together else texts, query=args.query, explain=args.explain, **budget
    )

    if isinstance(sys.stdout, io.TextIOWrapper):  # a Windows pipe would choose a code page that lacks most characters
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    for number, (name, result) in enumerate(zip(names, results, strict=False)):
        if not result["sentences"]:
            print(f"hf-extsum: warning: {name} holds no text.", file=sys.stderr)
        if args.json:
            print(json.dumps(result))
            continue
        if len(names) > 1 and not args.together:
            print("\n" * bool(number) + f"==> {name} <==")
        if result["sentences"]:
            print(as_lines(result))
    sys.stdout.flush()
    return 0
