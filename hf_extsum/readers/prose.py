"""What counts as prose, in every format."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from ..text.layout import is_closed
from ..text.source import MAX_CHARACTERS

LOWER_CASE_WORD = re.compile(r" [a-z]{2}")  # which a row of figures or of column headings lacks

_ODD = re.compile("[\x00-\x1f\x7f-\x9f\xad\u200b\ufb00-\ufb06\ufeff\ufffe\ue000-\uf8ff]")
_LIGATURES = dict(zip("ﬀﬁﬂﬃﬄﬅﬆ", ["ff", "fi", "fl", "ffi", "ffl", "st", "st"], strict=True))
_CITATION_MARK = re.compile(
    r"""\[(?:(?<!\w\[)(?<!\bin\ \[)(?<![Ss]ee\ \[)(?<!reference\ \[)  # not an index, nor the noun in "see [1]"
        \d{1,3}(?:\ ?[,–-]\ ?\d{1,3})*
    | \^[\w-]+ | edit | citation\ needed | (?:note|nb)\ \d+ | (?<=[.,]\[)[a-z])\]""",
    re.VERBOSE,
)
_NOT_PROSE = re.compile(
    r"""(?:Figure|Fig\.|FIGURE|Table|TABLE|Exhibit|Listing|Example)\ [A-Z]?\d+(?:[.-]\d+)*(?:[:.]\ |\ [A-Z–—|]|$)
    | (?:©|Copyright\ (?:©|\([cC]\)|\d{4})).{0,200}$
    | (?:Advertisement|ADVERTISEMENT)$
    | (?:https?://|www\.)\S+$ | [^\s@]+@\S+$""",
    re.VERBOSE,
)
_PROMOTION = re.compile(
    r"\b(?:in your inbox|to your inbox|our newsletter|we use cookies|originally appeared [io]n)\b", re.I
)
_LEADER = re.compile(r"(?:(?:\. ?){5} *[ivx]{1,5}|\.\. +\d{1,4}|(?:\. ?){4}\d{1,4})$")
_NOT_FIGURES = bytes(set(range(256)) - set(b"0123456789{}<>=|\\_+*^~#;"))
_REFERENCES = re.compile(
    r"(?:[\dA-Z]{1,2}\.? +)?(?:(?:normative |informative |notes and )?references(?: cited| and notes)?|bibliography"
    r"|(?:works|literature) cited|sources|(?:foot|end)?notes|citations|further reading|external links|see also):?",
    re.IGNORECASE,
)
_CITES = re.compile(r"^\[|^\^|^\d{1,3}\.? [A-Z]|[ (](?:19|20)\d\d[a-z]?(?:[.,;:)]|$)|https?://|\bdoi\b|\bpp\. ")


@dataclass(frozen=True)
class Document:
    """A file's prose, and its title if it has one."""

    text: str
    title: str | None = None


class Block(NamedTuple):
    text: str
    is_heading: bool = False


def assemble(blocks: Iterable[Block], title: str | None) -> Document:
    """Paragraphs and headings, a blank line apart, without the title and whatever is not prose."""
    title = tidy(title or "") or None
    tidied = [Block(text, block.is_heading and not is_sentence(text)) for block in blocks if (text := tidy(block.text))]
    kept = [block for block in _without_references(tidied) if _is_prose(block.text)]
    if len(kept) > 1:
        kept[:3] = [block for block in kept[:3] if block.text != title]
    while len(kept) > 1 and kept[-1].is_heading:  # its section is gone
        kept.pop()
    return checked("\n\n".join(_without_marks(block.text) for block in kept), title)


def _without_marks(text: str) -> str:
    if "[" in text:
        pieces = _CITATION_MARK.split(text)
        text = "".join(a.rstrip() if b[:1] in " .,;:)" else a for a, b in pairwise([*pieces, ""]))
    return text.lstrip(":; ")  # what an automatic number leaves behind


def checked(text: str, title: str | None) -> Document:
    check_length(len(text))
    return Document(text, title)


def check_length(characters: int) -> None:
    if characters > MAX_CHARACTERS:
        raise ValueError(f"it is over the limit of {MAX_CHARACTERS:,} characters; split it into parts.")


def tidy(text: str) -> str:
    """On one line, with plain letters for ligatures and no invisible characters."""
    if not text.isprintable() or "  " in text:
        text = " ".join(text.split())
    if not (text.isascii() and text.isprintable()):
        text = _ODD.sub(lambda odd: _LIGATURES.get(odd[0], ""), text)
    return text.strip()


def is_sentence(text: str) -> bool:
    """Whether a table's cell, or a paragraph styled as a heading, is prose after all."""
    return len(text.split(maxsplit=40)) >= (8 if is_closed(text.strip()) else 40)


def is_contents_line(text: str) -> bool:
    return text.count(".") > 2 and bool(_LEADER.search(text[-20:]))


def _is_prose(text: str) -> bool:
    if _NOT_PROSE.match(text) or not any(map(str.isalpha, text)):
        return False
    if is_closed(text) and text[-1] != ":":
        return len(text) > 120 or not _PROMOTION.search(text)
    # Without an ending, it may be a row of figures, a formula or code.
    figures = len(text.encode("ascii", "ignore").translate(None, _NOT_FIGURES))
    is_code = text.endswith(("{", "}", ");")) and ("{" in text or "=" in text)
    is_figures = figures > max(4, 0.15 * len(text)) and figures > 4 * len(LOWER_CASE_WORD.findall(text))
    return not (is_code or is_figures or is_contents_line(text))


def _without_references(blocks: list[Block]) -> Iterator[Block]:
    """A section named like a reference list goes only if it reads like one: it might be about C++ references."""
    starts = [
        n for n, (text, heading) in enumerate(blocks) if heading or (len(text) < 30 and _REFERENCES.fullmatch(text))
    ]
    for start, end in zip([0, *starts], [*starts, len(blocks)], strict=True):
        section = blocks[start:end]
        if section and _REFERENCES.fullmatch(_without_marks(section[0].text)):
            prose = [block for block in section if is_sentence(block.text) and not _CITES.search(block.text)]
            if 2 * len(prose) < len(section) - 1 or not prose:
                section = [block for block in prose if len(block.text) > 300]
        yield from section
