"""Finds the text, summary, title, query and id among a table's columns."""

import math
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

Row = dict[str, Any]

_USUAL_NAMES = {
    "text": ("documents", "text", "article", "document"),
    "summary": ("references", "summary", "highlights", "abstract"),
    "title": ("titles", "title"),
    "query": ("query", "question"),
    "id": ("id",),
}


class Columns(NamedTuple):
    """Column names that the user gave; the others are found by their usual names."""

    text: str | None = None
    summary: str | None = None
    title: str | None = None
    query: str | None = None
    id: str | None = None

    def names(self, role: str) -> tuple[str, ...]:
        return (given.strip().lower(),) if (given := getattr(self, role)) else _USUAL_NAMES[role]

    def count_known(self, present: Iterable[str]) -> int:
        return len({name.strip().lower() for name in present} & {n for role in self._fields for n in self.names(role)})

    def require(self, present: Iterable[str], *roles: str) -> None:
        """Raises unless these roles, and each that the user named, have a column."""
        found = _find(self, present := tuple(present))
        for role in self._fields:
            if found[role] is None and (role in roles or getattr(self, role)):
                hint = "" if getattr(self, role) else f" Name it with --{role}-column ({role}_column)."
                listed = ", ".join(name[:40] for name in present if name) or "none"
                raise ValueError(f"no {role} column ({' or '.join(self.names(role))}) among {listed}.{hint}")

    def identity(self, record: Any, number: int) -> str | int:
        """The record's id, or else its number."""
        value = record.get(_find(self, tuple(record))["id"]) if isinstance(record, Mapping) else None
        return number if _is_missing(value) or value == "" else value if type(value) is int else str(value)

    def to_input(self, record: Any) -> Row:
        """`documents`, `titles` and `query`. A record without a text has no documents."""
        if isinstance(record, ValueError):
            raise record
        if not isinstance(record, Mapping):
            raise ValueError(f"expected an object with a text, not {type(record).__name__}.")
        found = _find(self, tuple(record))
        column = found["text"] or ""
        text = record.get(column)
        # A list is several documents in a `documents` column, and one document's sentences in any other.
        documents = text if isinstance(text, list) and column.lower() == "documents" else [text]
        documents = [] if _is_missing(text) else [d if isinstance(d, str) else _strings(d, column) for d in documents]
        titles, query = (_strings(record.get(found[role]), found[role], labels=True) for role in ("title", "query"))
        if any(titles) and documents and len(titles) != len(documents):
            raise ValueError(f"{len(titles)} titles for {len(documents)} documents.")
        return {
            "documents": documents,
            "titles": titles if any(titles) and documents else None,
            "query": " ".join(query).strip() or None,
        }

    def references(self, record: Mapping[str, Any]) -> list[str]:
        column = _find(self, tuple(record))["summary"]
        return [text for text in _strings(record.get(column or ""), column) if text.strip()]


@lru_cache(maxsize=64)
def _find(columns: Columns, present: tuple[str, ...]) -> dict[str, str | None]:
    """Each role's column. One that the user named for a role plays no other by its usual name."""
    by_name = {name.strip().lower(): name for name in reversed(present)}
    taken = {given.strip().lower() for given in columns if given}
    found: dict[str, str | None] = {}
    for role, given in zip(columns._fields, columns, strict=True):
        names = [name for name in columns.names(role) if name in by_name and (given or name not in taken)]
        found[role] = given if given in present else by_name[names[0]] if names else None
    return found


def _is_missing(value: Any) -> bool:
    return value is None or (isinstance(value, float) and math.isnan(value))  # as pandas writes an empty cell


def _strings(value: Any, column: str | None, *, labels: bool = False) -> list[str]:
    """`labels` lets a number stand for its digits, as in the title 1984."""
    values = [] if _is_missing(value) else value if isinstance(value, list) else [value]
    for item in values:
        if item is not None and not isinstance(item, (str, int, float) if labels else str):
            raise ValueError(f"the column {column!r} holds {type(item).__name__}, not text.")
    return ["" if item is None else str(item) for item in values]
