"""Finds running headers and footers, the numbers of pages and lines, and stamps."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from ..text.layout import is_closed

_NUMBER = r"(?:\d{1,6}|(?=[ivx])x{0,3}(?:ix|iv|v?i{0,3}))"
_PAGE_NUMBER = re.compile(rf"\W*(?:page )?{_NUMBER}(?: ?(?:of|/) ?\d+)?\W*", re.IGNORECASE)
_NUMBERED = re.compile(rf"^{_NUMBER}\s|\s{_NUMBER}$|\bpage \d", re.IGNORECASE)
_SECTION = re.compile(r"\s*(\d{1,2})\s+[^\W\d_].{0,70}$")
_DIGITS_AND_SPACE = re.compile(r"[\d\s]+")
_LINE_NUMBERS = re.compile(r"^(\d{1,5})(?:\s+|$)"), re.compile(r"(?<!\S)(\d{1,5})$")
_MOST_ROWS = 4
_FEWEST_NUMBERED = 5


class Line(NamedTuple):
    text: str
    size: float  # of its type
    depth: float  # from the top of the page, in the same unit
    is_bold: bool = False


Page = list[Line]


def without_margins(pages: list[Page], body_size: float) -> list[Page]:
    """A line goes if it stands at a page's top or bottom and recurs there, or stands apart there with a number."""
    edges = [_edges(page, body_size) for page in pages]
    counts = Counter(key for edge in edges for key in {_key(line) for line in edge})
    is_paged = len(pages) > 1
    large = Counter(line for page in pages for line in page if line.size > 2.5 * body_size)
    stamps = {line for line, count in large.items() if count > max(1, len(pages) / 2)}
    sections = {
        number
        for page, edge in zip(pages, edges, strict=True)
        for line in page
        if (number := _section(line)) and line not in edge
    }

    def is_running(line: Line, is_apart: bool, is_outermost: bool) -> bool:
        text, count = line.text.strip(), counts[_key(line)]
        if _PAGE_NUMBER.fullmatch(text):
            return is_apart or is_outermost
        if not is_apart:
            return is_outermost and count >= max(3, len(pages) / 2)
        if count > 1:
            return True
        # A chapter's footer may be on one page only. A numbered heading is larger, or counts on with others.
        if (number := _section(line)) and sections & {number - 1, number + 1}:
            return False
        is_label = is_outermost and line.size <= body_size and len(text) < 100 and not is_closed(text)
        return is_paged and is_label and bool(_NUMBERED.search(text))

    cleaned = []
    for page, edge in zip(pages, edges, strict=True):
        # A paragraph may recur, as in a form. A header seldom has two full lines in the body's own type.
        plain = [line for line, (is_apart, _) in edge.items() if is_apart and line.size == body_size]
        prose = _paragraph_lines(plain)
        is_one_sentence = len(page) == 1 and is_closed(page[0].text)
        running = {line for line, place in edge.items() if is_running(line, *place) and not is_one_sentence}
        running = running - prose | stamps
        cleaned.append([line for line in page if line not in running] if running else page)
    return cleaned


def _section(line: Line) -> int | None:
    """Its number, if it reads as a numbered heading."""
    match = _SECTION.match(line.text)
    return int(match[1]) if match and not is_closed(line.text) else None


def without_line_numbers(pages: list[Page]) -> Iterator[Page]:
    """Those of a manuscript or a transcript count each line, or each fifth, and run on through sentences."""
    known, step, last = None, 0, 0
    for page in pages:
        has_numbers = sum([line.text[0].isdigit() or line.text[-1].isdigit() for line in page]) >= _FEWEST_NUMBERED
        for pattern in _LINE_NUMBERS if has_numbers else ():
            if _is_numbered(page, numbers := _counting(page, pattern), pattern):
                known, (before, last) = pattern, list(numbers.values())[-2:]
                step = last - before
                break
        else:  # a short page may go on with the count, or begin it again
            numbers = {}
            for row, line in enumerate(page if known else ()):
                if (
                    known
                    and (found := _number(known, line.text))
                    and int(found[1]) in (last + step, step * (not numbers))
                ):
                    last = numbers[row] = int(found[1])
            known = known if numbers else None
        yield _unnumbered(page, numbers, known) if known else page


def _number(pattern: re.Pattern[str], text: str) -> re.Match[str] | None:
    return pattern.match(text) if pattern is _LINE_NUMBERS[0] else pattern.search(text, len(text) - 5)


def _counting(page: Page, pattern: re.Pattern[str]) -> dict[int, int]:
    """By their rows, the numbers that keep step with the lines."""
    found = [(row, int(match[1])) for row, line in enumerate(page) if (match := _number(pattern, line.text))]
    return {
        row: number
        for (first, a), (second, b) in pairwise(found)
        if b - a == 1 or (b - a in (5, 10) and (b - a) / 2 <= second - first <= b - a + 1)
        for row, number in ((first, a), (second, b))
    }


def _is_numbered(page: Page, numbers: dict[int, int], pattern: re.Pattern[str]) -> bool:
    if len(numbers) < _FEWEST_NUMBERED or 2 * (max(numbers.values()) - min(numbers.values()) + 1) < len(page) - 1:
        return False
    texts = [line.text for line in _unnumbered(page, numbers, pattern)]
    runs_on = sum(len(a) > 30 and not is_closed(a) and (b[0].islower() or is_closed(b)) for a, b in pairwise(texts))
    return 5 * runs_on >= len(texts) > 0


def _unnumbered(page: Page, rows: dict[int, int], pattern: re.Pattern[str]) -> Page:
    texts = (pattern.sub("", line.text).strip() if row in rows else line.text for row, line in enumerate(page))
    return [line._replace(text=text) for line, text in zip(page, texts, strict=True) if text]


def _paragraph_lines(lines: list[Line]) -> set[Line]:
    """Those near a full line whose sentence goes on in the next."""
    wraps = [
        a.depth
        for a, b in pairwise(lines[: _MOST_ROWS * 4])
        if 0 < b.depth - a.depth < 1.7 * a.size and len(a.text) > 50 and b.text[0].islower() and " " in b.text
    ]
    return {line for line in lines for depth in wraps if -0.1 < line.depth - depth < 1.7 * line.size}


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
