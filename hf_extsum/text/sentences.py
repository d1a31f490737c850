"""Sentence boundaries with exact offsets: sentencex within each block, and its known slips mended."""

import re
from collections.abc import Iterator

import sentencex

from .layout import Span, blocks

# sentencex is quadratic in a paragraph's length, so it sees at most this many characters at once.
_WINDOW = 10_000
# It keeps a quotation or bracket whole, which reads well until the quotation is a speech.
_LONGEST_QUOTATION = 70

# Masks replace one character with one, so offsets hold.
_ODD_SPACE = re.compile("[\t-\r\x1c-\x1f\x85\xa0\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]")
_SURROGATE = re.compile("[\ud800-\udfff]")
_ENCLOSER = re.compile(r"[\"“”‘’'()\[\]«»]")

_DAYS = r"(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day"
_FALSE_END = re.compile(  # matched where a piece ends
    rf"""(?<=[ap]\.m\.)\ +(?:{_DAYS}|Eastern|Central|Pacific|[A-Z]{{1,3}}T\b|UTC|\()  # 5 p.m. Monday
    | (?<=[?!]["”’'])\ +(?:[A-Z][\w.]*\ +){{1,3}}(?:asked|said|shouted|replied|cried)\ *[.,]  # "Why?" Ann asked.
    | (?<=\.)(?:[A-Z]{{2}}|\w+[./@(_]\w|(?:Com|Org|Net)\b) | (?<=www\.)\w  # ASP.NET, Example.Com/page
    | \ *[,;:]
    """,
    re.VERBOSE,
)
_MISSED_END = re.compile(r"""\.(?<=[a-z]{3}\.)["”)](?= +["“]?[A-Z])""")  # (It was late.) Then
_NUMBERING = re.compile(r"[#\s]*\(?(?:\d{1,3}(?:\.\d+)*|[A-Za-z]|[IVX]+)[.)]")
_ALPHANUMERIC = re.compile(r"[^\W_]")
_CLOSING = re.compile(r"[\"”’')\]»]*")


def split_sentences(text: str) -> list[Span]:
    """The (start, end) of each sentence. Together they hold every character that is not white space."""
    spans: list[Span] = []
    for offset, end in blocks(text):
        block = text[offset:end]
        if not block.isprintable():
            block = _SURROGATE.sub("\ufffd", _ODD_SPACE.sub(" ", block))
        spans += [(offset + start, offset + stop) for start, stop in _split_block(block)]
    return spans


def _split_block(block: str) -> Iterator[Span]:
    start = 0
    for end in _mended_ends(block):
        sentence = block[start:end]
        if len(sentence) > 2 * _LONGEST_QUOTATION and len(sentence.split()) > _LONGEST_QUOTATION:
            ends = [start + inner for inner in _ends_within_quotation(sentence)]
        else:
            ends = [end]
        for stop in ends:
            yield stop - len(block[start:stop].lstrip()), stop
            start = stop


def _ends_within_quotation(sentence: str) -> list[int]:
    ends = _mended_ends(_ENCLOSER.sub(" ", sentence))[:-1]
    return [*(match.end() for end in ends if (match := _CLOSING.match(sentence, end))), len(sentence)]


def _mended_ends(block: str) -> list[int]:
    """Where the block's sentences end; the last one ends with the block."""
    ends: list[int] = []
    start = 0
    for end in sorted({*_library_ends(block), *(match.end() for match in _MISSED_END.finditer(block))}):
        if block.endswith(' "', start, end) and block[end : end + 1].isalnum():  # it opens the next sentence
            end = len(block[start : end - 2].rstrip()) + start
        if not _ALPHANUMERIC.search(block, start, end):
            if ends and ends[-1] == start:  # stray punctuation belongs to the sentence before it
                ends[-1] = end
        elif not (_FALSE_END.match(block, end) or (not ends and _NUMBERING.fullmatch(block, 0, end))):
            ends.append(end)
        start = end
    if not ends or block[ends[-1] :].strip():
        ends.append(len(block))
    return ends


def _library_ends(block: str) -> Iterator[int]:
    start = 0
    while True:
        window, ends, at = block[start : start + _WINDOW], [], 0
        for piece in sentencex.segment("en", window):
            if (piece := piece.strip()) and (found := window.find(piece, at)) >= 0:
                at = found + len(piece)
                ends.append(start + at)
        if start + _WINDOW >= len(block):
            yield from ends
            return
        # The window's edge cut its last piece, so that piece is read again.
        yield from ends[:-1]
        start = ends[-2] if len(ends) > 1 else start + _WINDOW
