"""What the commands share."""

import argparse
import os
import re
import sys
from typing import Any, NoReturn

from ..display.terminal import inert
from ..selection.options import BUDGETS, Options

MODEL_HELP = "a shipped model's name, a folder or a Hub id"
DATA_HELP = (
    "a table file (CSV, XLSX, JSON Lines and others), a folder of them, a .story or DUC folder, or a Hub id "
    "(owner/name@CONFIG); DATA:train[:500] names a part"
)
_MOST_WORKERS = 8
_COLUMNS = ("text", "summary", "title", "query", "answer", "evidence")


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: error: {inert(message)} (see --help)\n")


def describe_error(error: Exception) -> str:
    message = f"{error.filename}: {error.strerror}" if isinstance(error, OSError) and error.filename else str(error)
    return inert(" ".join(message.split()))


def print_error(error: Exception) -> None:
    print_message("error", describe_error(error))


def print_message(kind: str, message: object) -> None:
    print(f"hf-extsum: {kind}: {inert(' '.join(str(message).split()))}", file=sys.stderr)


def add_budget(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("length (default: the model's own)").add_mutually_exclusive_group()
    group.add_argument("--sentences", dest="num_sentences", type=int, metavar="K", help="exactly K sentences")
    group.add_argument("--words", dest="max_words", type=int, metavar="N", help="at most N words")
    group.add_argument("--bytes", dest="max_bytes", type=int, metavar="N", help="at most N bytes of UTF-8")
    group.add_argument("--tokens", dest="max_tokens", type=int, metavar="N", help="at most N tokens")
    group.add_argument("--ratio", type=float, metavar="R", help="that share of the sentences, such as 0.2")
    parser.add_argument("--token-counter", metavar="T", help="for --tokens: a tokenizer's Hub id or folder")


def budget_of(args: argparse.Namespace) -> dict[str, Any]:
    return {name: getattr(args, name) for name in (*BUDGETS, "token_counter") if getattr(args, name) is not None}


def check_options(parser: argparse.ArgumentParser, options: dict[str, Any]) -> None:
    """Fails before any work is done, and names an option by the flag that was typed."""
    try:
        Options.from_keywords(options)
    except ValueError as error:
        flags = {action.dest: action.option_strings[0] for action in parser._actions if action.option_strings}
        names = "|".join(Options.__dataclass_fields__)
        raise ValueError(
            re.sub(rf"\b({names})\b(?=[ :])", lambda name: flags.get(name[0], name[0]), str(error))
        ) from None


def add_device(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--device",
        metavar="D",
        help="such as cpu or cuda:1 (default: the CPU for CoverSum, and else a GPU if there is one)",
    )


def add_columns(parser: argparse._ActionsContainer, roles: tuple[str, ...] = _COLUMNS) -> None:
    for role in roles:
        parser.add_argument(f"--{role}-column", metavar="C", help=f"the {role} column, if its name is unusual")


def columns_of(args: argparse.Namespace) -> dict[str, str | None]:
    """`load_corpus`'s keywords. Off a terminal, its progress bars would only bury the messages."""
    if not sys.stderr.isatty():
        import datasets

        datasets.disable_progress_bars()
    return {f"{role}_column": getattr(args, f"{role}_column") for role in _COLUMNS}


def default_workers() -> int:
    """A command is its own host, so it may use the cores."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else 1
    return min(cores, _MOST_WORKERS)
