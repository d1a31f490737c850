"""A set of sentences from one pool, for gains that add up: greedy additions, and exchanges of one sentence."""

from dataclasses import dataclass

import numpy as np

from .budget import Budget
from .gains import Gains
from .reading import collapse, faults, is_informal, needs_previous

_LEAST_COUNTED_WORDS = 12
# Added to a sentence's words in its yield, so that a scrap with one good word does not lead.
_DAMPING = 4
# Once a budget is used, its last room is left empty rather than given to what yields less than this share of the rest.
_LEAST_YIELD = 0.35


def comparable(scores: np.ndarray) -> np.ndarray:
    """Scores without their last digits, which vary with the batch and must not decide between equal sentences."""
    return np.rint(np.multiply(scores, 1e4, dtype=np.float64)) / 1e4


def _in_steps(gains: np.ndarray) -> np.ndarray:
    """In whole steps, for the same reason."""
    return np.rint(np.multiply(gains, 1e5, dtype=np.float64))


@dataclass
class Tally:
    """A summary's value, and its words plus the reference's."""

    value: float
    length: float


class Plan:
    """A set's value is its gains, less what its faults of reading cost.

    Under a size budget that is what counts, as in ROUGE recall. Otherwise it is divided by the words of the set and
    of the reference together, as in F1. It grows by what raises F1 most, or by yield, which is a sentence's gain for
    its size. `gains`, `tally` and `budget` follow the set.
    """

    def __init__(
        self, gains: Gains, pool: list[int], chosen: list[int], tally: Tally, budget: Budget | None, *, is_counted: bool
    ) -> None:
        self.model, self.pool, self.chosen, self.tally, self.budget = gains, pool, chosen, tally, budget
        gains.focus(pool)
        self.costs = np.array(list(map(budget.cost, pool)) if budget else gains.words.take(pool), float)
        if is_counted:  # or F1 would make up a large count with the shortest scraps
            self.costs = np.maximum(self.costs, _LEAST_COUNTED_WORDS)
        self.scales = self.costs**gains.size_exponent if budget else self.costs + _DAMPING
        self.by_yield = bool(budget) or (gains.by_yield and not is_counted)
        self.members: list[int] = []
        self.judged: set[int] = set()
        self.bonuses = np.zeros(len(pool))  # mostly penalties
        self.worth = self.added = _in_steps(gains.of_pool())  # alone, and given the set
        self.gains = self.worth.copy()  # what each would add, with its bonus; minus infinity for a member
        # A sentence that leans back and the one before it earn that penalty back together.
        self.partners: dict[int, list[tuple[int, float]]] = {}

    def grow(self, most: int, *, may_stop: bool) -> bool:
        """Adds up to `most` sentences, as far as they fit. True if it stopped because the next would not help."""
        while len(self.members) < min(most, len(self.pool)):
            if (best := self._best(self.budget.room if self.budget else None)) is None:
                break
            if may_stop and self.members and not self._helps(best):
                return True
            self._add(best)
        return False

    def overflow(self) -> None:
        self._add(self._best() or 0)

    def exchange(self, *, may_drop: bool) -> bool:
        """Whether the set changed. The last one in was the best choice given the others, and is not tried."""
        first = set(self.members)
        for member in self.members[:-1]:
            before = self.added
            self._remove(member)
            best = self._best() or 0
            if not may_drop or self._helps(best):
                self._add(best, before if best == member else None)
        return first != set(self.members)

    def _helps(self, member: int) -> bool:
        gain, cost, tally = self.gains.item(member), self.costs.item(member), self.tally
        if not (budget := self.budget):
            is_short = sum(map(self.costs.item, self.members)) < self.model.least_words
            return is_short or gain * tally.length > tally.value * cost
        if not (budget.is_used and self.model.reference_words):
            return True
        return gain * (budget.limit - budget.room) >= _LEAST_YIELD * tally.value * cost

    def _best(self, room: int | None = None) -> int | None:
        """Faults only lower a sentence's gain, so its text is read only once it would be the best without them."""
        while True:
            if self.by_yield:
                merits = self.gains / self.scales
            else:
                merits = (self.tally.value + self.gains) / (self.tally.length + self.costs)
            if room is not None:
                merits[self.costs > room] = -np.inf
            if merits.item(best := int(merits.argmax())) == -np.inf:
                return None
            if best in self.judged or not self._judge(best):
                return best

    def _judge(self, member: int) -> float:
        """Applies a sentence's penalty: a share of its own worth, so that it has the same force in any kind of text."""
        self.judged.add(member)
        number, model, worth = self.pool[member], self.model, self.worth.item(member)
        own = model.source.sentences[number]
        kept = (1 - model.reading_penalty) ** faults(collapse(own.text), is_informal=is_informal(own.block))
        penalty = worth * (1 - kept)
        if needs_previous(model.source, number) and number - 1 not in self.chosen:
            dangling = worth * kept * model.dangling_penalty
            penalty += dangling
            if number - 1 in self.pool:
                partner = self.pool.index(number - 1)
                self.partners.setdefault(member, []).append((partner, dangling))
                self.partners.setdefault(partner, []).append((member, dangling))
                penalty -= dangling * (partner in self.members)
        if penalty:
            self.bonuses[member] -= penalty
            self.gains[member] -= penalty
        return penalty

    def _add(self, member: int, known_gains: np.ndarray | None = None) -> None:
        self.members.append(member)
        self.tally.value += self.gains.item(member)
        self.model.add(member)
        self._change(member, 1, known_gains)

    def _remove(self, member: int) -> None:
        self.members.remove(member)
        self.model.remove(member)
        self._change(member, -1, None)
        self.tally.value -= self.gains.item(member)

    def _change(self, member: int, step: int, known_gains: np.ndarray | None) -> None:
        self.tally.length += (cost := step * self.costs.item(member))
        if self.budget:
            self.budget.room -= int(cost)
        for partner, refund in self.partners.get(member, ()):
            self.bonuses[partner] += step * refund
        self.added = _in_steps(self.model.of_pool()) if known_gains is None else known_gains
        self.gains = self.added + self.bonuses
        for own in self.members:
            self.gains[own] = -np.inf
