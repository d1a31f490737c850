"""Searches a pool of sentences for the set with the highest expected ROUGE, less what its faults of reading cost."""

from dataclasses import dataclass

import numpy as np

from ...text.source import Sentence
from ..selection import Progress, collapse, comparable
from .configuration_coversum import CoverSumConfig
from .coverage import Coverage
from .reading import faults, leans_back

# Under a size budget, a sentence is judged by its gain over its size to this power.
_SIZE_EXPONENT = 0.8


@dataclass
class Tally:
    """A set's value, and its words plus the reference's."""

    value: float
    length: float


class Search:
    """Greedy additions and exchanges of one sentence. A set's value is

    expected word matches + weight x expected bigram matches - penalties.

    Under a size budget that is what counts, as in ROUGE recall. Otherwise it is divided by the words of the set and
    of the reference together, as in F1. `coverage` and `tally` follow the set.
    """

    def __init__(
        self,
        pool: list[int],
        sentences: list[Sentence],
        coverage: Coverage,
        tally: Tally,
        progress: Progress,
        config: CoverSumConfig,
    ) -> None:
        self.coverage, self.tally, self.members = coverage, tally, list[int]()
        self.is_sized, self.room = progress.room is not None, progress.room or 0
        self.costs = np.array([progress.costs[number] for number in pool]) if self.is_sized else coverage.words
        self.is_out = np.ones(len(pool), dtype=bool)

        # A penalty is a share of the sentence's own worth, so that it has the same force in any kind of text.
        worth = coverage.gains()
        kept = (1 - config.reading_penalty) ** np.array([faults(collapse(sentences[number].text)) for number in pool])
        chosen, place = set(progress.chosen), {number: member for member, number in enumerate(pool)}
        leaning = [
            sentences[n].position > 0 and n - 1 not in chosen and leans_back(sentences[n].text, sentences[n - 1].text)
            for n in pool
        ]
        dangling = worth * kept * leaning * (config.reading_penalty if self.is_sized else config.dangling_penalty)
        self.bonuses = worth * (kept - 1) - dangling
        # A sentence that leans back and the one before it earn that penalty back together.
        self.partners: dict[int, list[tuple[int, float]]] = {}
        for member in np.flatnonzero(leaning).tolist():
            if (before := place.get(pool[member] - 1)) is not None:
                self.partners.setdefault(member, []).append((before, dangling[member]))
                self.partners.setdefault(before, []).append((member, dangling[member]))
        self.gains = worth + self.bonuses

    def grow(self, most: int, *, may_stop: bool, least_yield: float = 0) -> None:
        """Adds up to `most` sentences. If it may stop, it does so when F1 would fall or, under a size budget, when
        the best sentence would bring less for each word than `least_yield` times what the set's words bring."""
        while len(self.members) < min(most, len(self.costs)):
            best, merit = self._best()
            if merit == -np.inf:
                return
            if may_stop and self.members:
                if self.is_sized:
                    words = self.coverage.words[self.members].sum()
                    helps = self.gains[best] * words >= least_yield * self.tally.value * self.coverage.words[best]
                else:
                    helps = merit > 100 * self.tally.value / self.tally.length
                if not helps:
                    return
            self._add(best)

    def exchange(self, *, may_drop: bool) -> None:
        # The last one in was the best choice given the others.
        for member in self.members[:-1]:
            before = self.gains
            self._remove(member)
            best, merit = self._best()
            if not (may_drop and merit < 100 * self.tally.value / self.tally.length):
                self._add(best, before if best == member else None)

    def _best(self) -> tuple[int, float]:
        if self.is_sized:
            merits, is_open = self.gains / self.costs**_SIZE_EXPONENT, self.is_out & (self.costs <= self.room)
        else:
            merits, is_open = (self.tally.value + self.gains) / (self.tally.length + self.costs), self.is_out
        merits = np.where(is_open, comparable(100 * merits), -np.inf)
        best = int(merits.argmax())
        return best, merits[best]

    def _add(self, member: int, known_gains: np.ndarray | None = None) -> None:
        self.members.append(member)
        self.tally.value += self.gains[member]
        self._change(member, 1, known_gains)

    def _remove(self, member: int) -> None:
        self.members.remove(member)
        self._change(member, -1, None)
        self.tally.value -= self.gains[member]

    def _change(self, member: int, step: int, known_gains: np.ndarray | None) -> None:
        self.is_out[member] = step < 0
        self.coverage.change(member, step)
        self.tally.length += step * self.coverage.words[member]
        self.room -= step * self.costs[member]
        for partner, refund in self.partners.get(member, ()):
            self.bonuses[partner] += step * refund
        self.gains = self.coverage.gains() + self.bonuses if known_gains is None else known_gains
