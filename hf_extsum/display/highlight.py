"""A result's source as HTML, with the chosen sentences marked and the others shaded by score."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from html import escape
from importlib.resources import files
from itertools import groupby
from math import log
from operator import itemgetter
from typing import NamedTuple

from ..selection.reading import collapse
from ..selection.results import Result, citation_parts, page_label, sentence_key
from ..text.document import Document
from ..text.structure import find_blocks
from .direction import direction

STYLE = files(__package__).joinpath("highlight.css").read_text("utf-8")


class Span(NamedTuple):
    start: int
    end: int
    tag: str
    attributes: str


def shade(start: int, end: int, weight: float, tip: str) -> Span:
    """`weight` is how dark it is, from 0 to 1."""
    return Span(start, end, "span", f'class="shade" style="--weight:{weight:.2f}" title="{escape(tip)}"')


def marked(text: str, start: int, end: int, spans: Sequence[Span]) -> str:
    """That part of the text, escaped. `spans` are in order, and lie within it."""
    pieces: list[str] = []
    for first, last, tag, attributes in spans:
        pieces += escape(text[start:first]), f"<{tag} {attributes}>{escape(text[first:last])}</{tag}>"
        start = last
    return "".join([*pieces, escape(text[start:end])])


def anchor(page_part: int, number: int) -> str:
    """The id of the summary's sentence with that number, from 1."""
    return f"sentence-{page_part}-{number}"


def place(entry: Result, file: str | None = None) -> str:
    """The sentence's citation. Each part keeps its own direction, as a Latin file name beside Hebrew must."""
    parts = [f"<bdi>{escape(collapse(part))}</bdi>" for part in citation_parts(entry, file)]
    return f"<cite>{', '.join(parts)}</cite>" if parts else ""


def sources(documents: Sequence[Document], result: Result, page_part: int = 0) -> str:
    """`result` has `all_sentences`. Shades go by a score's rank, since each model has a scale of its own."""
    numbers = {sentence_key(entry): n for n, entry in enumerate(result["sentences"], 1)}
    spans: list[list[Span]] = [[] for _ in documents]
    ordered = sorted(result["all_sentences"], key=itemgetter("score"), reverse=True)
    for rank, entry in enumerate(ordered, 1):
        if number := numbers.get(sentence_key(entry)):
            attributes = f'id="{anchor(page_part, number)}" data-number="{number}"'
            span = Span(entry["start"], result["sentences"][number - 1]["end"], "mark", attributes)
        else:
            tip = f"Ranked {rank:,} of {len(ordered):,} by its score"
            span = shade(entry["start"], entry["end"], 1 - log(rank, len(ordered) + 1), tip)
        spans[entry["document"]].append(span)
    for (number, page), (entry, *_) in groupby(result["all_sentences"], lambda own: (own["document"], own.get("page"))):
        if page:
            label = page_label(page, documents[number].file)
            spans[number].append(Span(entry["start"], entry["start"], "span", f'class="page" data-label="{label}"'))
    return "".join(
        f'<article lang="{escape(document.language or result.get("language", ""))}">'
        f"{''.join(_document(document, sorted(own)))}</article>"
        for document, own in zip(documents, spans, strict=True)
    )


def _document(document: Document, spans: list[Span]) -> Iterator[str]:
    text, starts = document.text, [span.start for span in spans]
    if document.file:
        yield f'<p class="file"><bdi>{escape(document.file)}</bdi></p>'
    if document.title:
        yield f'<h3 dir="{direction(document.title)}">{escape(document.title)}</h3>'
    for block in document.blocks or find_blocks(text):
        tag = "h4" if block.kind == "heading" else "p"
        label = f"<b><bdi>{escape(block.speaker)}</bdi>:</b> " if block.kind == "turn" and block.speaker else ""
        own = spans[bisect_left(starts, block.start) : bisect_left(starts, block.end)]
        inner = marked(text, block.start, block.end, own)
        yield f'<{tag} dir="{direction(text[block.start : block.end])}">{label}{inner}</{tag}>'
