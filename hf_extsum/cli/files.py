"""`hf-extsum summarize FILE...`."""

import argparse
import io
import json
import sys
import warnings
from collections.abc import Iterator
from functools import partial
from itertools import tee
from pathlib import Path
from typing import Any

from ..display import report
from ..display.answers import seems_unanswered
from ..display.terminal import inert
from ..extras import MissingExtraError
from ..loading import load_summarizer
from ..readers import Document, read_document, read_stream
from ..readers.folders import visible_files
from ..readers.formats import FORMATS, is_document
from ..selection.reading import collapse
from ..selection.results import Result, citation
from .common import default_workers, describe_error, print_error, print_message
from .fetch import fetch_document, is_address, without_secrets

Named = dict[str, Document]


def run_files(args: argparse.Namespace, options: dict[str, Any]) -> int:
    """A file that cannot be read is reported, and the others are still summarized."""
    if args.html:
        report.require_replaceable(args.html)
    given, errors = args.files or ["-"], list[Exception]()
    names = [name for path in given for name in _expand(path, errors)]
    workers = default_workers() * (len(names) > 1 and not args.together) if args.workers is None else args.workers
    summarize = load_summarizer(args.model, args.device, num_workers=workers, reranker=args.reranker)
    documents = _read(names, errors)
    groups: Iterator[Named] = _together(documents) if args.together else ({name: own} for name, own in documents)
    groups, inputs = tee(groups)
    outcomes = summarize.attempt(map(_as_input, inputs), return_all=bool(args.html), **options)

    if isinstance(sys.stdout, io.TextIOWrapper):  # a Windows pipe would choose a code page that lacks most characters
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    sections = []
    for number, (result, group) in enumerate(zip(outcomes, groups, strict=True)):
        label = ", ".join(group)
        if isinstance(result, ValueError):
            _fail(ValueError(f"{label}: {result}"), errors)
            continue
        if "language" not in result:
            warnings.warn(f"{label} holds no text.", stacklevel=1)
        elif seems_unanswered(result):
            shown = " These are the nearest sentences." * bool(result["sentences"])
            place = f"these {len(group):,} files" if len(group) > 1 else label
            print_message("note", f"Nothing in {place} seems to answer the question.{shown}")
        if args.html:
            sections.append(report.section(number, label, list(group.values()), result))
            del result["all_sentences"]
        if args.json:
            print(json.dumps({**({"files": list(group)} if args.together else {"file": label}), **result}))
        else:
            if not (args.together or (len(given) == 1 and names == given)):
                print("\n" * bool(number) + f"==> {inert(collapse(label))} <==")
            _print(result, None if label == "-" else label, cite=args.cite)
    sys.stdout.flush()
    if args.html and sections:
        report.write_report(args.html, sections + [report.failure(describe_error(error)) for error in errors])
    return 1 if errors else 0


def _expand(name: str, errors: list[Exception]) -> list[str]:
    if name == "-" or is_address(name) or not Path(name).is_dir():
        return [name]
    files = [path for path in visible_files(Path(name), partial(_fail, errors=errors)) if not _is_our_report(path)]
    if not (documents := [str(path) for path in files if is_document(path)]):
        _fail(ValueError(f"{name} holds no {FORMATS} file."), errors)
    if others := [str(path.relative_to(name)) for path in files if not is_document(path)]:
        warnings.warn(f"Skipped {len(others)} in {name} that are not documents: {', '.join(others)}", stacklevel=1)
    return documents


def _is_our_report(path: Path) -> bool:
    try:
        return path.suffix.lower() in (".html", ".htm") and report.is_report(path)
    except OSError:  # reading it will say so
        return False


def _read(names: list[str], errors: list[Exception]) -> Iterator[tuple[str, Document]]:
    for name in names:
        try:
            if is_address(name):  # only what was typed can be one: a path from a folder has no double slash
                yield without_secrets(name), fetch_document(name)
            else:
                yield name, read_stream(sys.stdin.buffer, "Standard input") if name == "-" else read_document(name)
        except (ValueError, OSError, MissingExtraError) as error:
            _fail(error, errors)


def _together(documents: Iterator[tuple[str, Document]]) -> Iterator[Named]:
    if named := dict(documents):
        yield named


def _as_input(group: Named) -> dict[str, Any]:
    return {"documents": list(group.values())}


def _fail(error: Exception, errors: list[Exception]) -> None:
    print_error(error)
    errors.append(error)


def _print(result: Result, file: str | None, *, cite: bool) -> None:
    for sentence in result["sentences"]:
        print(inert(collapse(f"{sentence['text']} {citation(sentence, file)}" if cite else sentence["text"])))
