"""Finds running headers, footers and page numbers."""

import re
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from ..text.layout import is_closed

_NUMBER = r"(?:\d{1,6}|(?=[ivx])x{0,3}(?:ix|iv|v?i{0,3}))"
_PAGE_NUMBER = re.compile(rf"\W*(?:page )?{_NUMBER}(?: ?(?:of|/) ?\d+)?\W*", re.IGNORECASE)
_NUMBERED = re.compile(rf"^{_NUMBER}\s|\s{_NUMBER}$|\bpage \d", re.IGNORECASE)
_DIGITS_AND_SPACE = re.compile(r"[\d\s]+")
_MOST_ROWS = 4


class Line(NamedTuple):
    text: str
    size: float  # of its type
    depth: float  # from the top of the page, in the same unit


Page = list[Line]


def without_margins(pages: list[Page], body_size: float) -> list[Page]:
    """A line goes if it stands at a page's top or bottom and recurs there, or stands apart there with a number."""
    edges = [_edges(page, body_size) for page in pages]
    counts = Counter(key for edge in edges for key in {_key(line) for line in edge})
    is_paged = len(pages) > 1

    def is_running(line: Line, is_apart: bool, is_outermost: bool) -> bool:
        text, count = line.text.strip(), counts[_key(line)]
        if _PAGE_NUMBER.fullmatch(text):
            return is_apart or is_outermost
        if not is_apart:
            return is_outermost and count >= max(3, len(pages) / 2)
        if count > 1:
            return True
        # A chapter's footer may be on one page only. A numbered heading is larger, and has its text close by.
        is_label = is_outermost and line.size <= body_size and len(text) < 100 and not is_closed(text)
        return is_paged and is_label and bool(_NUMBERED.search(text))

    cleaned = []
    for page, edge in zip(pages, edges, strict=True):
        is_one_sentence = len(page) == 1 and is_closed(page[0].text)
        running = {line for line, place in edge.items() if is_running(line, *place) and not is_one_sentence}
        cleaned.append([line for line in page if line not in running] if running else page)
    return cleaned


def _key(line: Line) -> tuple[str, int]:
    """A sentence must recur with its very numbers."""
    text = line.text.strip()
    return text if is_closed(text) else _DIGITS_AND_SPACE.sub("", _NUMBERED.sub("", text)), round(line.size)


def _edges(page: Page, body_size: float) -> dict[Line, tuple[bool, bool]]:
    """The lines of the first and last rows: whether a gap parts each from the body, and whether it is outermost."""
    rows = sorted({line.depth for line in page})
    steps = [below - above for above, below in pairwise(rows)]
    gap = max(1.7 * body_size, 1.4 * sorted(steps)[len(steps) // 2] * (len(steps) > 2 * _MOST_ROWS)) if steps else 0
    places: dict[float, tuple[bool, bool]] = {}
    for own_rows, own_steps in ((rows, steps), (rows[::-1], steps[::-1])):
        # The margin ends at the widest gap near the edge.
        near = own_steps[: min(_MOST_ROWS, (len(rows) + 1) // 2)]
        apart = near.index(max(near)) + 1 if near and max(near) > gap else 0
        places |= {row: (apart > 0, number == 0) for number, row in enumerate(own_rows[: apart or 1])}
    return {line: places[line.depth] for line in page if line.depth in places}
