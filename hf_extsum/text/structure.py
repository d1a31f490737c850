"""The headings, list items and turns of a plain string."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate

from .document import Block, Kind
from .layout import ITEM, Line, block_spans, lines_of
from .turns import find_turns

_HASHES = re.compile(r"(#{1,6})\s+(?=\S)")
_RULE = re.compile(r"([-=*_~])\1{2,}+")
_FENCE = re.compile(r"```[^`]*+$|~~~\w++$")
_LONGEST_HEADING = 300
_new = tuple.__new__


def find_blocks(text: str) -> tuple[Block, ...]:
    """Blocks that hold all of the text but white space, rules, the marks of headings and speakers' labels."""
    lines = lines_of(
        " " + text[1:] if text.startswith("\ufeff") else text
    )  # a file opened as plain UTF-8 keeps its BOM
    headings, code = _find_headings(lines)
    turns = find_turns([line for _, line, _ in lines], skip=code | headings.keys())
    if not headings and not turns:
        spans = block_spans(lines)
        return tuple([_new(Block, (_kind(text, start), start, end, 0, None, None)) for start, end in spans])

    prose: list[Line] = []
    speakers: dict[int, tuple[str | None, bool]] = {}  # by the offset of a line: who speaks, and if a turn opens there
    speaker, opens, parted = None, False, False
    for number, (at, line, after_blank) in enumerate(lines):
        if number in headings:
            speaker, opens, parted = speaker if headings[number] is None else None, False, True
            continue
        if number in turns:
            speaker, label = turns[number]
            at, line, opens, parted = at + label, line[label:], speaker is not None, True
        if line:
            prose.append((at, line, parted or after_blank))
            speakers[at], opens, parted = (speaker, opens), False, False
    blocks = [block for block in headings.values() if block]
    for start, end in block_spans(prose):
        speaker, opens = speakers[start]
        blocks.append(Block("turn" if opens else _kind(text, start), start, end, speaker=speaker))
    return tuple(sorted(blocks, key=lambda block: block.start))


def with_turns(text: str, blocks: Sequence[Block]) -> tuple[Block, ...]:
    """A reader's blocks, with the turns among them marked as `find_blocks` would."""
    others = {number for number, block in enumerate(blocks) if block.kind != "paragraph" or block.speaker}
    turns = find_turns([text[block.start : block.end] for block in blocks], skip=others)
    marked, speaker, opens = [], None, False
    for number, block in enumerate(blocks):
        if block.kind == "heading":
            speaker, opens = None, False
        elif number in turns:
            speaker, label = turns[number]
            block, opens = block._replace(start=block.start + label), speaker is not None
        if block.start < block.end:
            if speaker and not block.speaker:
                block, opens = block._replace(kind="turn" if opens else block.kind, speaker=speaker), False
            marked.append(block)
    return tuple(marked)


def ready_cut_blocks(sentences: Sequence[str]) -> Iterator[tuple[int, Block]]:
    """The position and the block of each sentence that is not blank, in the text that has one of them a line."""
    turns, speaker = find_turns(sentences), None
    starts = accumulate((len(sentence) + 1 for sentence in sentences), initial=0)
    for position, (sentence, start) in enumerate(zip(sentences, starts, strict=False)):
        kind = "paragraph"
        if position in turns and (speaker := turns[position][0]):
            kind = "turn"
        if sentence and not sentence.isspace():
            yield position, _new(Block, (kind, start, start + len(sentence), 0, None, speaker))


def _kind(text: str, start: int) -> Kind:
    return "item" if not text[start].isupper() and ITEM.match(text, start) else "paragraph"


def _find_headings(lines: list[Line]) -> tuple[dict[int, Block | None], set[int]]:
    """By the number of its line, each heading, or None for a rule; and the lines of fenced code, which has neither."""
    found: dict[int, Block | None] = {}
    code: set[int] = set()
    fence = None
    for number in [number for number, line in enumerate(lines) if line[1][0] in "#-=*_~`"]:
        at, line, parted = lines[number]
        if fence is not None:
            if line.startswith(("```", "~~~")):
                code.update(range(fence, number + 1))
                fence = None
        elif _FENCE.match(line):
            fence = number
        elif (hashes := _HASHES.match(line)) and len(line) <= _LONGEST_HEADING:
            bare = line.rstrip("#")  # closing marks follow a space, unlike that of "C#"
            end = len(bare.rstrip() if bare[-1] in " \t" else line)
            start, end = _without_emphasis(line, hashes.end(), max(end, hashes.end()))
            found[number] = Block("heading", at + start, at + end, len(hashes[1])) if start < end else None
        elif _RULE.fullmatch(line):
            found[number] = None
            if line[0] in "=-" and not parted and _is_underlined(lines, number - 1, found):
                above, title, _ = lines[number - 1]
                found[number - 1] = Block("heading", above, above + len(title), 1 if line[0] == "=" else 2)
    return found, code


def _is_underlined(lines: list[Line], number: int, marked: dict[int, Block | None]) -> bool:
    """Whether the line above a rule is a heading, and not the end of a paragraph or a list."""
    _, line, parted = lines[number]
    stands_alone = parted or number - 1 in marked or lines[number - 1][1].endswith(".")
    is_item = line.startswith(("- ", "* ", "|"))
    return stands_alone and number not in marked and len(line) <= 120 and line[-1] not in ".,;" and not is_item


def _without_emphasis(line: str, start: int, end: int) -> tuple[int, int]:
    while end - start > 2 and line[start] == line[end - 1] in "*_" and line[start] not in line[start:end].strip("*_"):
        start, end = start + 1, end - 1
    held = line[start:end]
    return start + len(held) - len(held.lstrip()), start + len(held.rstrip())
