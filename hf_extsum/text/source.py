"""One input, checked and cut into sentences."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from .sentences import split_sentences

MAX_CHARACTERS = 10_000_000

_new = tuple.__new__  # three times as fast as calling a NamedTuple

Input = str | Mapping[str, Any]


class Sentence(NamedTuple):
    document: int
    position: int  # within its document
    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Source:
    """The documents of one summary. A missing title or query is the empty string."""

    documents: list[str]
    titles: list[str]
    query: str
    sentences: list[Sentence]


class Checked(NamedTuple):
    """An input that is known to be valid, before the work of cutting it into sentences."""

    documents: list[str | list[str]]
    titles: list[str]
    query: str
    size: int  # in characters


def parse_input(value: Input | Checked | Source, *, query: str | None = None) -> Source:
    """Reads a string, or a mapping with `documents` and optionally `titles` and `query`; `query` overrides its own."""
    if isinstance(value, Source):
        return replace(value, query=query) if _text(query, "The query").strip() and query else value
    given, titles, query, _ = value if isinstance(value, Checked) else check_input(value, query=query)
    documents = [document if isinstance(document, str) else "\n".join(document) for document in given]
    sentences = [sentence for number, document in enumerate(given) for sentence in _sentences(number, document)]
    return Source(documents, titles, query, sentences)


def check_input(value: Input, *, query: str | None = None) -> Checked:
    if isinstance(value, str):
        value = {"documents": [value]}
    if not isinstance(value, Mapping):
        raise ValueError(
            f"An input is a string or a dict with 'documents', not {type(value).__name__}. "
            "Give ready-cut sentences as {'documents': [[sentence, ...]]}."
        )
    if value.get("documents") is None:
        raise ValueError(f"A dict input needs 'documents', a list of texts; this one has {list(value)}.")

    given = [_document(document) for document in _as_list(value["documents"], "documents")]
    titles = [] if value.get("titles") is None else [_text(t, "A title") for t in _as_list(value["titles"], "titles")]
    if titles and len(titles) != len(given):
        raise ValueError(f"Got {len(titles)} titles for {len(given)} documents; give one each, None where missing.")
    query = _text(query, "The query").strip() or _text(value.get("query"), "The query")
    sizes = (len(d) if isinstance(d, str) else sum(map(len, d)) + len(d[1:]) for d in given)
    if (size := sum(sizes) + sum(map(len, titles)) + len(query)) > MAX_CHARACTERS:
        raise ValueError(f"The input has {size:,} characters and the limit is {MAX_CHARACTERS:,}; split it into parts.")
    return Checked(given, titles or [""] * len(given), query if query.strip() else "", size)


def _sentences(number: int, document: str | list[str]) -> list[Sentence]:
    if isinstance(document, str):
        spans = enumerate(split_sentences(document))
        return [_new(Sentence, (number, position, start, end, document[start:end])) for position, (start, end) in spans]
    sentences, start = [], 0
    for position, text in enumerate(document):
        if text.strip():
            sentences.append(Sentence(number, position, start, start + len(text), text))
        start += len(text) + 1
    return sentences


def _document(value: Any) -> str | list[str]:
    if value is None or isinstance(value, str):
        return value or ""
    return [_text(sentence, "A sentence") for sentence in _as_list(value, "each document")]


def _as_list(value: Any, name: str) -> list[Any]:
    if isinstance(value, str):
        return [value]
    if not isinstance(value, Iterable) or isinstance(value, bytes | Mapping | set):
        raise ValueError(f"Expected a string or a list for {name}, not {type(value).__name__}.")
    return list(value)


def _text(value: Any, name: str) -> str:
    if value is not None and not isinstance(value, str):
        raise ValueError(f"{name} must be a string, not {type(value).__name__}.")
    return value or ""
