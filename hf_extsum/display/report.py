"""The page that `hf-extsum summarize --html` writes. It has no scripts, and loads nothing."""

from collections.abc import Sequence
from html import escape
from pathlib import Path

from ..selection.reading import collapse
from ..selection.results import Result
from ..text.document import Document
from . import highlight
from .direction import direction

_OPENING = '<!doctype html>\n<html lang="en"><head><meta charset="utf-8"><meta name="generator" content="hf-extsum">'
_HEAD = f"""{_OPENING}
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Summaries</title>
<style>
:root {{ color-scheme: light dark; font-family: system-ui, sans-serif; }}
body {{ margin: 2rem auto; max-width: 48rem; padding: 0 1rem; }}
section + section {{ border-top: 1px solid #8886; margin-top: 2rem; }}
h2 {{ font-size: 1.3rem; overflow-wrap: anywhere; }}
li {{ line-height: 1.6; margin-bottom: 0.45em; overflow-wrap: anywhere; }}
a {{ color: inherit; text-decoration: none; }}
a:hover {{ text-decoration: underline; }}
summary {{ cursor: pointer; font-weight: 600; margin: 1em 0 0.5em; }}
{highlight.STYLE}</style></head><body>
"""


def is_report(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(_OPENING) + 1).replace(b"\r", b"").startswith(_OPENING.encode())


def require_replaceable(path: Path) -> None:
    if path.exists() and not (path.is_file() and (not path.stat().st_size or is_report(path))):
        raise FileExistsError(f"{path} exists, and is not an earlier report; give --html another name.")
    if not path.parent.is_dir():
        raise FileNotFoundError(f"There is no folder {path.parent} for the report.")


def section(part: int, name: str, documents: Sequence[Document], result: Result) -> str:
    items = (
        f'<li dir="{direction(entry["text"])}"><a href="#{highlight.anchor(part, number)}">'
        f"{escape(collapse(entry['text']))}</a> {highlight.place(entry)}</li>"
        for number, entry in enumerate(result["sentences"], 1)
    )
    source = f"<details open><summary>Source</summary>{highlight.sources(documents, result, part)}</details>"
    return f"<section><h2>{escape(name)}</h2><ul>{''.join(items)}</ul>{source}</section>\n"


def failure(message: str) -> str:
    return f"<section><h2>Not read</h2><p>{escape(message)}</p></section>\n"


def write_report(path: Path, sections: Sequence[str]) -> None:
    path.write_text("".join([_HEAD, *sections, "</body></html>\n"]), "utf-8", "replace")
