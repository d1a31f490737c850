"""One input of 0.3 MB, and one of ten times that."""

from functools import partial
from pathlib import Path
from typing import Any

from experiments.corpora import Corpora
from experiments.output import Output

from hf_extsum.hub.shipped import shipped_names

from .timing import fresh, load, peak_megabytes, raw_articles, seconds

_SMALL, _LARGE = 300_000, 3_000_000
_CASES: dict[str, tuple[bool, dict[str, Any]]] = {
    "Paragraphs, 250 words": (True, {"max_words": 250}),
    "Paragraphs, a fifth": (True, {"ratio": 0.2}),
    "One line, 250 words": (False, {"max_words": 250}),
    "One line, a fifth": (False, {"ratio": 0.2}),
}


def report(data: Corpora, work: Path, output: Output) -> None:
    text = "\n\n".join(raw_articles(data, 3_600))
    rows = [[name, *fresh(_time_books, name, text)] for name in (*shipped_names(), "lede")]
    output.table("speed-books", ["Seconds for 0.3 / 3 MB", *_CASES, "Peak MB"], rows)


def _time_books(name: str, text: str) -> list[str]:
    summarize = _lede if name == "lede" else load(name)
    summarize(text[-_SMALL:], max_words=250)
    cells, start = [], 0
    for has_breaks, budget in _CASES.values():
        times = []
        for size in (_SMALL, _LARGE):
            book = text[start : (start := start + size)]
            times.append(seconds(partial(summarize, **budget), book if has_breaks else " ".join(book.split())))
        cells.append(f"{times[0]:.2f} / {times[1]:.2f} ({times[1] / times[0]:.1f} x)")
    return [*cells, "" if name == "lede" else f"{peak_megabytes():,}"]


def _lede(text: str, max_words: int | None = None, ratio: float = 0) -> str:
    from peers import PEERS

    return PEERS["lede"](text, max_words or round(ratio * text.count(" ")))
