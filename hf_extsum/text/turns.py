"""Tells `Name: words` in a dialogue or a thread from "Note: words" in an article."""

import re
from collections import Counter
from collections.abc import Container, Sequence

from .languages import LANGUAGES

_TIME = r"[\[(]?\d{1,2}:\d\d(?::\d\d)?(?:[.,]\d+)?(?:\ ?[AaPp][Mm])?[\])]?"
_LABEL = re.compile(
    rf"""(?:{_TIME}\ +(?:-\ )?)? (?:\*\*|__)?
    (?P<speaker> (?P<name>[^\W\d_][^\s:：()\[\]"“”*?!;=<>|，。、]{{0,30}}+
                 (?:\ [^\s:：()\[\]"“”*?!;=<>|，。、]{{1,30}}+(?!:\d) | \ \(\w+\)(?=\ \w)){{0,6}})
                 (?:\ \((?!\d+:)[^:]{{1,150}}\))? )
    (?:\ {_TIME})? (?:\*\*|__)? [\ \xa0]? (?::(?:\*\*|__)?(?:\s+|$) | ：(?![“「])(?:\*\*)?\s*)""",
    re.VERBOSE,
)
_NO_SPEAKERS = frozenset(word for language in LANGUAGES.values() for word in language.labels.split())
_PARTICLES = frozenset(["al", "bin", "da", "de", "del", "der", "di", "du", "la", "le", "of", "the", "van", "von"])
_TALK = frozenset("?？؟").union(word for language in LANGUAGES.values() for word in language.talk.split())
_TALK_PIECE = re.compile(r"[?？؟我你私]|[^\W我你私]+")
_FEW_CHARACTERS = 20
_PREAMBLE = 4  # lines, such as a title, a date and who was there

Labels = dict[int, re.Match[str]]  # by the number of the line


def find_turns(lines: Sequence[str], skip: Container[int] = ()) -> dict[int, tuple[str | None, int]]:
    """The speaker and the length of the label, by the number of each line that opens a turn.

    The speaker is None where an article goes on after the dialogue that it quotes.
    """
    marked = [number for number, line in enumerate(lines) if ":" in line or "：" in line]
    if len(marked) < 2:
        return {}
    matches = {n: match for n in marked if n not in skip and (match := _LABEL.match(lines[n]))}
    if len(matches) < 2:
        return {}
    if len(labels := {n: match for n, match in matches.items() if not is_caption(match["name"])}) < 2:
        return {}
    filled = [n for n, line in enumerate(lines) if line and n not in skip]
    if len(labels := _names_among(labels, filled)) < 2:
        return {}

    counts, first, last = Counter(match["name"] for match in labels.values()), min(labels), max(labels)
    turns: dict[int, tuple[str | None, int]] = {n: (match["speaker"], match.end()) for n, match in labels.items()}
    spoken = sum(_is_talk(" ".join(lines[n : n + 2])[match.end() :]) for n, match in labels.items())
    density = len(labels) / (filled.index(last) - filled.index(first) + 1)
    recurs, preamble = max(counts.values()) > 1, filled.index(first)
    if not preamble or (preamble <= _PREAMBLE and len(labels) > (len(filled) - preamble * recurs) / 2):
        # The whole text has labels. In a glossary or a form, none recurs or none is followed by talk.
        worded = sum(len(lines[n]) - match.end() > _FEW_CHARACTERS for n, match in labels.items())
        return turns if 4 * spoken >= len(labels) or (recurs and (spoken or 2 * worded > len(labels))) else {}
    # Within an article, it takes two people or more who speak again and have most turns, as in an interview.
    again = [count for count in counts.values() if count > 1]
    if len(again) < 2 or sum(again) < 0.6 * len(labels) or density < 0.2 or 2 * spoken < len(labels):
        return {}
    if density > 0.9 and last + 1 < len(lines):
        turns[last + 1] = (None, 0)
    return turns


def is_caption(name: str) -> bool:
    """As "Note", "Step 2", "Read more" and "Editor's note" are."""
    words = name.lower().rstrip(".").split() or [name]
    if len(words) > 1 and name.istitle() and words[1].isalpha() and len(words[1]) > 1:  # "Design Lead", "Doris Day"
        return words[0] in _NO_SPEAKERS and words[-1] in _NO_SPEAKERS
    return words[0] in _NO_SPEAKERS or words[-1] in _NO_SPEAKERS


def _is_talk(words: str) -> bool:
    """Whether it asks something, or has a word such as "I" or "you"."""
    return any(piece[0] in _TALK for piece in _TALK_PIECE.finditer(words[:1000].lower()))


def _names_among(labels: Labels, filled: list[int]) -> Labels:
    """Where nearly every line has a label, any will do. Among paragraphs, one must recur or look like the others."""
    counts, first = Counter(label["name"] for label in labels.values()), min(labels)
    if len(labels) >= 0.8 * (len(filled) - filled.index(first)) and max(counts.values()) > 1:
        return labels
    most_are_short = 2 * sum(count for name, count in counts.items() if " " not in name) >= len(labels)

    def form(label: re.Match[str]) -> tuple[bool, bool]:
        return label["name"][-1].isdigit() and " " in label["name"], label.end() == len(label.string)

    def is_name(number: int, label: re.Match[str]) -> bool:
        words, recurs = label["name"].split(), counts[label["name"]] > 1
        is_small = any(word[0].islower() and word not in _PARTICLES for word in words)
        if is_small and (len(words) > 2 or form(label)[1]):  # as in "she wrote:"
            return False
        if recurs or number == filled[0]:
            return True
        # A number, as in "Speaker 2", or a line to itself, is believed if the first label has one too.
        is_usual = all(usual or not own for own, usual in zip(form(label), form(labels[first]), strict=True))
        return is_usual and (most_are_short or (len(words) > 1 and not is_small))

    return {number: label for number, label in labels.items() if is_name(number, label)}
