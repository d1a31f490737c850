"""The `hf-extsum` command."""

import argparse
import os
import sys
import warnings
from collections.abc import Sequence
from concurrent.futures import BrokenExecutor
from importlib import import_module

from .. import __version__
from ..extras import MissingExtraError
from .common import Parser, print_error, print_message

_COMMANDS = {
    "summarize": "summarize files, folders or a corpus, or answer a question from them",
    "train": "train a new model, or fine-tune one",
    "evaluate": "score models beside baselines, on summaries or on questions",
    "push": "publish a model, or the demo, on the Hub",
    "mcp": "serve summaries and answers to an agent, over MCP",
    "demo": "try the models in a browser",
}


def main(argv: Sequence[str] | None = None) -> int:
    """Runs a command. A user's mistake is one line on standard error and a non-zero status."""
    parser = Parser(
        prog="hf-extsum",
        description="Picks the sentences that sum up a text, or that answer a question about it.",
        epilog="commands:\n" + "\n".join(f"  {name:<11}{purpose}" for name, purpose in _COMMANDS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=__version__)
    parser.add_argument("command", choices=_COMMANDS, metavar="COMMAND", help="`hf-extsum COMMAND --help` says more")
    arguments = list(sys.argv[1:] if argv is None else argv)
    command = parser.parse_args(arguments[:1] or ["--help"]).command

    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: print_message("warning", message)
            # Imported late, so that summarizing does not wait for the trainer.
            return import_module(f".{command}", __name__).run(arguments[1:]) or 0
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except KeyboardInterrupt:
        return 130
    except Exception as error:
        from huggingface_hub.errors import StrictDataclassError

        if not isinstance(error, ValueError | OSError | StrictDataclassError | MissingExtraError | BrokenExecutor):
            raise
        print_error(error)
        return 1
