"""CSV and TSV as spreadsheets save them."""

import csv
from collections import deque
from collections.abc import Callable, Iterator
from itertools import chain, islice

from ..text.source import MAX_CHARACTERS

_DELIMITERS = ",;\t|"
_NO_DELIMITER = "\0"
_MOST_LINES_ABOVE_HEADER = 30


def read_delimited(
    lines: Iterator[str], known_names: Callable[[list[str]], int]
) -> Iterator[tuple[int, dict[str, str] | ValueError]]:
    """Each row that is not blank, by column name, after the number of its first line.

    The header and the delimiter are those that give the most `known_names`, so titles above the header do no harm.
    """
    csv.field_size_limit(max(csv.field_size_limit(), 4 * MAX_CHARACTERS))
    top = list(islice(lines, _MOST_LINES_ABOVE_HEADER))
    if not (readings := [(n, d, _names(line, d)) for n, line in enumerate(top) for d in _DELIMITERS if line.strip()]):
        return
    above, delimiter, names = max(readings, key=lambda reading: _header_merit(reading, known_names))
    if len(names) == 1:
        delimiter = _NO_DELIMITER
    for name in names:
        if known_names([name]) and [other.lower() for other in names].count(name.lower()) > 1:
            raise ValueError(f"two columns are named {name!r}; rename one.")

    for number, cells in _rows(chain(top[above + 1 :], lines), delimiter, len(names), above + 2):
        if isinstance(cells, ValueError):
            yield number, cells
        elif "".join(cells[len(names) :]).strip():
            yield (
                number,
                ValueError(f"{len(cells)} cells for {len(names)} columns; quote text that holds {delimiter!r}."),
            )
        elif any(map(str.strip, cells)) and [cell.strip() for cell in cells] != names:  # joined files repeat it
            yield number, dict(zip(names, chain(cells, [""] * len(names)), strict=False))


def _names(line: str, delimiter: str) -> list[str]:
    return [name.strip() for name in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))]


def _header_merit(reading: tuple[int, str, list[str]], known_names: Callable[[list[str]], int]) -> tuple[int, ...]:
    """Without any known name, it is a guess for the error message: the first row of several short cells."""
    number, _, names = reading
    filled = [name for name in names if name]
    return known_names(names), len(filled) > 1 and max(map(len, filled)) < 40, -number, len(filled)


def _rows(
    lines: Iterator[str], delimiter: str, width: int, number: int
) -> Iterator[tuple[int, list[str] | ValueError]]:
    """A stray quotation mark spoils its own row only: the lines that it swallowed are read again."""
    again: deque[str] = deque()
    taken: list[str] = []

    def source() -> Iterator[str]:
        while (line := again.popleft() if again else next(lines, None)) is not None:
            taken.append(line)
            yield line

    while True:
        try:
            for cells in csv.reader(source(), delimiter=delimiter, skipinitialspace=True, strict=True):
                yield number, cells
                number += len(taken)
                taken.clear()
            return
        except csv.Error as error:
            cells = taken[0].rstrip("\n").split(delimiter)
            # Tab-separated files are often written without any quoting.
            is_plain = delimiter == "\t" and len(cells) == width and taken[0].count('"') % 2 == 0
            yield number, cells if is_plain else ValueError(f"a quotation mark is out of place ({error}).")
            number += 1
            again.extendleft(reversed(taken[1:]))
            taken.clear()
