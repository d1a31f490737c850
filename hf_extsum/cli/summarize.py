"""`hf-extsum summarize`."""

import sys
from pathlib import Path

from ..hub.shipped import DEFAULT
from ..readers.formats import FORMATS
from .common import DATA_HELP, MODEL_HELP, Parser, add_budget, add_columns, add_device, budget_of, check_options
from .files import run_files


def run(argv: list[str]) -> int:
    parser = Parser(prog="hf-extsum summarize", description="Prints a text's best sentences, one a line.")
    files = f"{FORMATS} files, folders of them, or web addresses; - or none is standard input"
    parser.add_argument("files", nargs="*", metavar="FILE", help=files)
    parser.add_argument("--model", default=DEFAULT, metavar="M", help=f"{MODEL_HELP} (default: %(default)s)")
    parser.add_argument("--query", metavar="Q", help="a question to answer, or a topic to focus on")
    parser.add_argument("--min-relevance", type=float, metavar="P", help="only sentences with this chance of answering")
    parser.add_argument("--ranked", action="store_true", help="the documents are in a retriever's order, best first")
    parser.add_argument("--reranker", metavar="R", help="a Hub cross-encoder that rescores the best answers")
    parser.add_argument("--together", action="store_true", help="make one summary of all the files")
    parser.add_argument("--language", metavar="L", help="such as de or ja (default: detected)")
    parser.add_argument("--cite", action="store_true", help="print each sentence's file, page, section and speaker")
    parser.add_argument("--json", action="store_true", help="print one JSON result a line")
    parser.add_argument("--explain", action="store_true", help="in JSON, add why each sentence was chosen")
    parser.add_argument("--html", type=Path, metavar="REPORT", help="also write a page with the sentences highlighted")
    add_budget(parser)
    add_device(parser)
    parser.add_argument("--workers", type=int, metavar="N", help="processes for many inputs (default: one a core)")
    corpus = parser.add_argument_group("a whole corpus, resumably")
    corpus.add_argument("--corpus", metavar="DATA", help=DATA_HELP)
    corpus.add_argument("--output", type=Path, metavar="OUT.jsonl", help="gets one result a row")
    corpus.add_argument("--split", metavar="S", help="the split, if the corpus has several")
    add_columns(corpus, ("text", "title", "query", "id"))
    args = parser.parse_intermixed_args(argv)
    options = {**budget_of(args), "min_relevance": args.min_relevance, "ranked": args.ranked, "explain": args.explain}
    check_options(parser, options)
    options |= {"query": args.query, "language": args.language}

    if args.corpus or args.output:
        if args.files or args.together or args.html or not (args.corpus and args.output):
            parser.error("--corpus and --output go together, without files, --together or --html")
        from .corpus import run_corpus

        return run_corpus(args, options)
    if args.split or args.text_column or args.title_column or args.query_column or args.id_column:
        parser.error("--split and the column options need --corpus")
    if not args.files and sys.stdin.isatty():
        parser.error("give a file, or - for standard input")
    if args.explain and not args.json:
        parser.error("--explain needs --json")
    if args.min_relevance is not None and args.query is None:
        parser.error("--min-relevance needs --query")
    return run_files(args, options)
