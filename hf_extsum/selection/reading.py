"""What makes a sentence read badly in a summary, which ROUGE does not see."""

import re

from ..text.document import Block
from ..text.languages import ENGLISH
from ..text.layout import CLOSERS, STOPS
from ..text.source import Sentence, Source
from ..text.words import count_words, is_unspaced

_LEANS_BACK = re.compile(
    r"""\W*(?:he|she|it|they|but|and|however|his|her|their|this|that|these|those
    |its|him|them|or|so|yet|also|then|instead|still|such|both|neither|others|another|meanwhile|moreover|furthermore
    |nevertheless|nonetheless|therefore|thus|hence|otherwise|likewise|similarly|besides|consequently
    |for\ (?:example|instance)|in\ (?:addition|contrast|other\ words)|as\ a\ result|on\ the\ other\ hand)\b(?!-)""",
    re.IGNORECASE | re.VERBOSE,
)
# "This" may point at the document itself, by its kind or by a name such as "Act" or "RFC".
_THIS_TEXT = re.compile(r"This (?:[A-Z]|(?:paper|article|report|document|proposal|study|work|chapter|book|bill)\b)")
_THE_THING = re.compile(r"[Tt]he( [a-z]{3,})(?: ?,| (?:is|was|are|were|has|have|had|will)\b)")
_ENDS_WELL = re.compile(rf"[{re.escape(STOPS.replace('…', ''))}][\s{re.escape(CLOSERS)}*_]*(?:\[\w+\])*$")
_ENDS_CLAUSE = re.compile(r"[;；؛](?: \w{1,4})?$")  # as the clauses of a law do: "; and"
_FURNITURE = re.compile(  # bylines, credits, captions and links
    r"""\W*(?:[Bb][Yy]\ (?:[A-Z][\w.'-]*\ ?){2,4}(?:$|[,|.]|and\ [A-Z])
    |(?i:(?:photo(?:graph)?|image|picture|video|figure|fig\.|table|source|credit|caption|editor.s\ note|related
        |read(?:\ more)?|see\ also|watch|published|updated|advertisement)\ ?[\d.]*\ ?:)
    |(?i:scroll\ down|click\ here|sign\ up|subscribe|follow\ us|copyright\ [(\d©]))
    """,
    re.VERBOSE,
)
_NOT_PROSE = (  # credits, licence notices, links, tables, contents pages and code
    "contributed to this", "all rights reserved", "getty images", "©", "copyright holder", "terms of use",
    "project gutenberg", "this ebook", "://", " | ", ".....", ". . . . .", "```", "{", "==",
)  # fmt: skip
# Papers put these in ordinary sentences as well as in captions, so the fault is a small one.
_POINTS_AT_PICTURE = re.compile(r"\( ?(?:pictured|above|below|left|right|file photo)\b")
_FEWEST, _SHORTEST, _LONGEST = 3, 6, 70
_SCRAP_WORDS, _NOT_A_SENTENCE, _CLAUSE = 5, 4, 0.25


def collapse(text: str) -> str:
    """Each run of white space as one space. Most sentences are so already, which is far quicker to see."""
    is_collapsed = text.isprintable() and "  " not in text and text[:1] != " " != text[-1:]
    return text if is_collapsed else " ".join(text.split())


class Collapsed(dict[int, str]):
    """The collapsed text of each sentence, by its number. A search asks for few of them."""

    def __init__(self, sentences: list[Sentence]) -> None:
        self.sentences = sentences

    def __missing__(self, number: int) -> str:
        text = self[number] = collapse(self.sentences[number].text)
        return text


def is_link(run: str) -> bool:
    return "://" in run and run.isascii()


def is_scrap(text: str) -> bool:
    """A few words, or a short piece that is no sentence."""
    words = _words(text)
    return words < _SCRAP_WORDS or (words < 2 * _SCRAP_WORDS and faults(text) >= _NOT_A_SENTENCE)


def _words(text: str) -> float:
    """As many as English would need. A script without spaces is counted in characters or syllables."""
    return count_words(text) / (1.7 if is_unspaced(text) else 1)


def leans_back(text: str, before: str) -> bool:
    """Whether the sentence opens with words that need the one before it: "He said", "But", or "The bridge," after
    a sentence that brings in a bridge."""
    thing = _THE_THING.match(text)
    return bool((_LEANS_BACK.match(text) and not _THIS_TEXT.match(text)) or (thing and thing[1] in before))


def needs_previous(source: Source, number: int) -> bool:
    """Whether a sentence leans back on the one before it in its document. Only English has a rule for that."""
    own = source.sentences[number]
    may_lean = own.position > 0 and source.languages[own.document] == ENGLISH
    return may_lean and leans_back(own.text, source.sentences[number - 1].text)


def is_informal(block: Block) -> bool:
    """Whether it is of a list or a message, where a sentence may lack its stop and a question may be the point."""
    return block.kind == "item" or block.speaker is not None


def _unfinished(text: str, words: float, is_informal: bool) -> float:
    """Without its stop a text is taken for a heading or a fragment, unless it is a clause of a list or a message."""
    if _ENDS_WELL.search(ending := text[-24:]):
        return 0
    is_clause = _ENDS_CLAUSE.search(ending) or (is_informal and ending[-1].isalnum())
    return _CLAUSE if is_clause and words >= 2 * _SCRAP_WORDS else _NOT_A_SENTENCE


def faults(text: str, *, is_informal: bool = False) -> float:
    """How many faults a sentence, with its white space collapsed, has wherever it stands."""
    words, lower = _words(text), text.lower()
    half_quotation = sum(map(text.count, '"' if text.isascii() else '"“”„«»「」')) % 2
    return (
        _unfinished(text, words, is_informal)
        + _NOT_A_SENTENCE * bool(_FURNITURE.match(text) or any(map(lower.__contains__, _NOT_PROSE)))
        + 0.25 * bool(_POINTS_AT_PICTURE.search(lower))
        + bool(half_quotation or text.count("(") != text.count(")"))
        + _NOT_A_SENTENCE * (words < _FEWEST)
        + (not _SHORTEST <= words <= _LONGEST)
        + (not is_informal and any(map(text[-3:].__contains__, "?？؟")))
    )
