"""The expected ROUGE matches of a set of sentences, and what each other sentence would add."""

from typing import NamedTuple

import numpy as np

from ..terms import owners, pair

# Matches of one word are counted up to here; its chance of each further one falls geometrically.
LEVELS = 8


class Mentions(NamedTuple):
    """One input's stream. Each place mentions a term and a bigram, which are rows of `chances`."""

    terms: np.ndarray  # [stream]
    bigrams: np.ndarray  # [stream]
    starts: np.ndarray  # [sentences]
    words: np.ndarray  # [sentences]
    chances: np.ndarray  # [rows, LEVELS + 1] that the summary has the gram at least 1, 2, ... times; then 0


class Coverage:
    """Tracks a set over a pool of sentences. A gram's k-th mention in the set earns P(the summary has it k times)."""

    def __init__(self, mentions: Mentions, pool: np.ndarray, bigram_weight: float, used: np.ndarray) -> None:
        """`used` counts the mentions of each gram that the set already has, and is kept up to date."""
        self.used, self.size, self.chances = used, len(pool), mentions.chances.ravel()
        self.words = lengths = mentions.words[pool]
        member = owners(lengths)
        places = np.arange(len(member)) + (mentions.starts[pool] - lengths.cumsum() + lengths)[member]
        # A word's two mentions lie side by side, so each sentence's are one slice.
        self.grams = np.stack([mentions.terms[places], mentions.bigrams[places]], 1).ravel()
        self.member = member.repeat(2)
        self.weights = np.tile([1.0, bigram_weight], len(member))
        self.bounds = np.append(0, 2 * lengths.cumsum()).tolist()
        self.rows = self.grams * (LEVELS + 1)
        self.repeats = _earlier_equals(pair(self.member, self.grams))

    def mention_gains(self) -> np.ndarray:
        levels = np.minimum(self.used.take(self.grams) + self.repeats, LEVELS)
        return self.chances.take(self.rows + levels) * self.weights

    def gains(self) -> np.ndarray:
        """[pool] What each sentence would add."""
        return np.bincount(self.member, self.mention_gains(), self.size)

    def change(self, member: int, step: int) -> None:
        """Adds a sentence to the set (1) or takes it out (-1)."""
        np.add.at(self.used, self.grams[self.bounds[member] : self.bounds[member + 1]], step)


def _earlier_equals(keys: np.ndarray) -> np.ndarray:
    """For each key, how many equal ones precede it."""
    order = keys.argsort(kind="stable")
    counts = np.empty(len(keys), dtype=np.int64)
    counts[order] = np.arange(len(keys)) - keys[order].searchsorted(keys[order])
    return counts
