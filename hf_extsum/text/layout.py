"""Tells the line breaks that end a paragraph, heading or list item from those that only wrap a line."""

import re
from collections.abc import Iterator
from itertools import pairwise
from math import inf
from statistics import median

Span = tuple[int, int]

_MARKER = re.compile(r"(?:[-*+–—]|\(?\d{1,2}[.)]|\(?[a-z]\))\s")
_OPENS_BLOCK = re.compile(r"[•◦▪‣●■·]|#{1,6}\s|[-=*_~]{3,}$")
_STANDS_ALONE = re.compile(r"#{1,6}\s|[-=*_~]{3,}$")
_UNFINISHED = (",", " a", " an", " the", " of", " to", " in", " and", " or", " by", " for", " with", " from", " at")
_CLOSERS = "\"'”’)]» "
_USUAL_WIDTH = 66
_WIDEST = 160


def blocks(text: str) -> Iterator[Span]:
    """The spans that no sentence crosses, without the white space around them."""
    paragraphs = list(_paragraphs(text))
    runs_on = [[_runs_on(a, b) for (_, a), (_, b) in pairwise(lines)] for lines in paragraphs]
    wrapped = [
        [len(line) for (_, line), wraps in zip(lines, flags, strict=False) if wraps and len(line) <= _WIDEST]
        for lines, flags in zip(paragraphs, runs_on, strict=True)
    ]
    # Without a sign of wrapping, one long line shows that the text is not wrapped at all.
    has_long_line = any(len(line) > _WIDEST for lines in paragraphs for _, line in lines)
    text_width = median([n for lengths in wrapped for n in lengths] or [inf if has_long_line else _USUAL_WIDTH])

    for lines, flags, lengths in zip(paragraphs, runs_on, wrapped, strict=True):
        width = median(lengths) if lengths else text_width
        start, first = lines[0]
        for ((at, line), (next_at, following)), wraps in zip(pairwise(lines), flags, strict=True):
            may_be_marked = not (following[:2].isalpha() and line[0].isalpha())  # spares most lines three searches
            if may_be_marked and (_OPENS_BLOCK.match(following) or _STANDS_ALONE.match(line)):
                ends = True
            elif may_be_marked and _MARKER.match(following):
                # A wrapped line can open with a dash or "12." by chance.
                ends = bool(_MARKER.match(first)) or is_closed(line) or not _is_full(line, following, width)
            else:
                ends = not wraps and not _is_full(line, following, width)
            if ends:
                yield start, at + len(line)
                start, first = next_at, following
        yield start, lines[-1][0] + len(lines[-1][1])


def _paragraphs(text: str) -> Iterator[list[tuple[int, str]]]:
    """Each run of lines between blank ones, as (offset, stripped line)."""
    lines, offset = [], 0
    for raw in text.splitlines(keepends=True):
        if line := raw.strip():
            lines.append((offset + raw.find(line[0]), line))
        elif lines:
            yield lines
            lines = []
        offset += len(raw)
    if lines:
        yield lines


def is_closed(line: str) -> bool:
    return line.rstrip(_CLOSERS).endswith((".", "!", "?", ":", "…"))


def _runs_on(line: str, following: str) -> bool:
    """Whether the wording alone shows that a sentence goes on past this line."""
    if line[-1] != "." and line.endswith(_UNFINISHED):
        return True
    # "iPhone" may open a sentence.
    return following[0].islower() and following[:2].islower() and not is_closed(line)


def _is_full(line: str, following: str, width: float) -> bool:
    """Whether the next word would not have fitted on a line of a text wrapped at about `width`."""
    if len(line) > (longest := 1.5 * width + 10) or len(following) > longest:
        return False
    return len(line) >= 0.9 * width or len(line) + 1 + len(following.split(maxsplit=1)[0]) >= 0.9 * width
