"""The same text in other layouts.

Each corpus has one layout of its own. A network would take that for a sign of the kind of text, and would then treat
whatever comes as one long paragraph as a court's judgment.
"""

import random
import re
from itertools import count, groupby

from hf_extsum.text.sentences import split_sentences
from hf_extsum.text.turns import find_turns


def in_another_layout(text: str, rng: random.Random) -> str:
    """About half of the texts are left as they are."""
    if (chance := rng.random()) < 0.1:
        text = "\n".join(line for line in text.split("\n") if not line.startswith("#"))
    elif chance < 0.35:
        text = _with_other_headings(text, rng)
    return _with_other_paragraphs(text) if rng.random() < 0.25 else text


def _with_other_paragraphs(text: str) -> str:
    """Each section as one paragraph or, if the whole text is one, each sentence."""
    lines = [line for line in text.split("\n") if line.strip()]
    if len(lines) == 1:
        return "\n\n".join(sentences_of(text))
    if find_turns(lines):
        return text
    runs = groupby(lines, lambda line: line.startswith("#"))
    return "\n\n".join(("\n\n" if is_heading else " ").join(run) for is_heading, run in runs)


def sentences_of(text: str) -> list[str]:
    return [text[start:end] for start, end in split_sentences(text)]


def _with_other_headings(text: str, rng: random.Random) -> str:
    """Numbered, and half of them renamed with the text's own words."""
    words, numbers = re.findall(r"[^\W\d]{4,}", text[:20_000]), count(1)

    def renamed(match: re.Match[str]) -> str:
        is_kept = rng.random() < 0.5 or len(words) < 3
        name = match[2] if is_kept else " ".join(rng.sample(words, rng.randint(1, 3))).title()
        return f"{match[1]} {next(numbers)} {name}"

    return re.sub(r"^(#+) (.*)", renamed, text, flags=re.MULTILINE)
