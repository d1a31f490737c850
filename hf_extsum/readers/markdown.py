"""Markdown, through markdown-it-py."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.admon import admon_plugin

from ..text.document import Document
from .characters import subscript, superscript
from .encoding import decode
from .limits import check_count
from .prose import LINE_BREAK, Piece, assemble, is_sentence

MAX_LINES = 400_000
MAX_ELEMENTS = 1_000_000  # each block, cell, line of a quotation and inline mark that the parser looks at
MAX_DEPTH = 100  # a list takes two

_FRONT_MATTER = re.compile(
    r"\s*+(---|\+\+\+)[ \t]*\n(?=(?:#[^\n]*\n|\n)*+[\w\"'-]+ ?[:=])(.*?)\n(?:\1|\.\.\.)[ \t]*$", re.S | re.M
)
# A no-break space is easily typed after a heading's or an item's mark, and would turn the mark into text.
_UNBROKEN_MARK = re.compile(r"^([ \t>]*+(?:#{1,6}|[-+*]|\d{1,9}[.)]))\xa0", re.MULTILINE)
_TITLE = re.compile(r"^title ?[:=](.*)", re.MULTILINE)
# What site generators add: template tags, attributes, containers, alerts and display formulas.
_EXTENSIONS = re.compile(r"\{[%{][^{}]*[%}]\}|\{[:#.][^{}]*\}|\n:::.*|\n\[!\w+\]|\n\$\$[^$]*\$\$(?!.)")
_NOT_A_PARAGRAPH = re.compile(r"\[\^?[^\]]+\]: |import .* from [\"']|export (?:const|default) ")
_SHIFT = re.compile(r"<(/?)(su[bp])\b", re.IGNORECASE)
_TABLE_PART = re.compile(r"\s*(?:</\w+>\s*)*+<t(?:[rdh]|body|head)\b", re.IGNORECASE)
_INLINE_MARK = re.compile(r"[*_`\[<&\\~]| \n")
_STRETCH = re.compile(r".{1,20000}(?:\s|$)|.{20000}", re.DOTALL)  # the parser is quadratic in a paragraph's length


def _count_block(state: Any, *_: object) -> bool:
    """A rule that never matches. The parser tries it at every step, so it can end a run that costs too much."""
    state.env["steps"] += 1
    check_count(state.env["steps"] + len(state.tokens), MAX_ELEMENTS, "elements")
    if state.level >= MAX_DEPTH:  # at its own limit, the parser would drop the rest of the file
        raise ValueError(f"its markup is nested over the limit of {MAX_DEPTH} deep.")
    return False


def _count_inline(state: Any, *_: object) -> bool:
    state.env["steps"] += 1
    check_count(state.env["steps"], MAX_ELEMENTS, "elements")
    return False


_BLOCKS = MarkdownIt(options_update={"maxNesting": MAX_DEPTH + 3}).enable("table").disable("inline").use(admon_plugin)
_BLOCKS.block.ruler.before("table", "count", _count_block, {"alt": ["paragraph", "reference", "blockquote", "list"]})
_INLINE = MarkdownIt().enable("strikethrough")
_INLINE.inline.ruler.after("text", "count", _count_inline)


def read(data: bytes) -> Document:
    text, title = decode(data), None
    check_count(text.count("\n"), MAX_LINES, "lines")
    if front := _FRONT_MATTER.match(text):
        text, title = text[front.end() :], (found := _TITLE.search(front[2])) and found[1].strip(" \"'")
    pieces = list(_pieces(_UNBROKEN_MARK.sub(r"\1 ", text), {"steps": 0}))
    return assemble(pieces, title or next((piece.text for piece in pieces if piece.level == 1), None))


def _pieces(source: str, env: dict[str, Any], *, in_html: bool = False) -> Iterator[Piece]:
    tokens, items = _BLOCKS.parse(source, env), 0
    env["steps"] += len(tokens)
    for before, token in pairwise([Token("", "", 0), *tokens]):
        if token.tag == "li":
            items += token.nesting
        elif token.type == "html_block" and not in_html:
            yield from _html_pieces(token.content, env)
        elif token.type != "inline" or _NOT_A_PARAGRAPH.match(token.content):
            continue
        elif before.type == "heading_open":
            yield Piece(_text(token.content, env)[0], "heading", int(before.tag[1]))
        elif before.type == "paragraph_open" or len(token.content) > 15:
            text, has_own_words = _text(token.content, env)
            # Links alone are navigation or badges. What is not a paragraph is a table's cell.
            if has_own_words and (before.type == "paragraph_open" or is_sentence(text)):
                yield Piece(text, "item" if items else "paragraph")


def _text(source: str, env: dict[str, Any]) -> tuple[str, bool]:
    """A paragraph without its markup, and whether it has words outside links."""
    if not _INLINE_MARK.search(source):
        return _EXTENSIONS.sub("", "\n" + source).strip(), True
    parts: list[str] = []
    links, struck, shifted, has_own_words = 0, 0, None, False
    for stretch in _STRETCH.findall(source):
        for token in _INLINE.inline.parse(stretch, _INLINE, env, []):
            if token.tag == "a":
                links += token.nesting
            elif token.tag == "s":
                struck += token.nesting
            elif token.type in ("text", "text_special", "code_inline") and not struck:
                if not (links and shifted is not None):  # a raised link points to a note
                    parts.append(token.content)
                has_own_words = has_own_words or (not links and any(map(str.isalpha, token.content)))
            elif token.type == "softbreak":
                parts.append("\n")
            elif token.type == "hardbreak" or token.content.lower().startswith("<br"):
                parts.append(LINE_BREAK)
            elif token.type == "html_inline" and (tag := _SHIFT.match(token.content)):
                if tag[1] and shifted is not None:
                    shift = superscript if tag[2].lower() == "sup" else subscript
                    parts[shifted:] = [shift("".join(parts[shifted:]), "".join(parts[max(shifted - 3, 0) : shifted]))]
                shifted = None if tag[1] else len(parts)
    return _EXTENSIONS.sub("", "\n" + "".join(parts)).strip(), has_own_words


def _html_pieces(markup: str, env: dict[str, Any]) -> Iterator[Piece]:
    """A block of HTML, which may hold Markdown. A blank line ends one, so it may be a mere part of a table."""
    from .markup import parse_html, prune, walk

    env["steps"] += 20 + 2 * markup.count("<")
    check_count(env["steps"], MAX_ELEMENTS, "elements")
    tree = parse_html("<table>" + markup if _TABLE_PART.match(markup) else markup)
    prune(tree)
    for piece, holder, has_own_words in walk(tree):
        if piece.level:
            yield piece._replace(text=_text(piece.text, env)[0])
        elif has_own_words and holder.tag != "pre":
            inner = _pieces("\n".join(map(str.strip, piece.text.split("\n"))), env, in_html=True)
            yield from (own._replace(kind=piece.kind) if own.kind == "paragraph" else own for own in inner)
