"""ROUGE-2 of every way to extend an extract, and the best extract: the source of training targets."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import pairwise

import numpy as np

from .counting import stemming_language, to_bytes, words

# An article needs about ten visits. The cap bounds the search on a book, where the best set so far is returned.
_MOST_VISITS = 2_000


class BigramMatches:
    """The stemmed bigrams that each sentence shares with the references.

    A set of sentences holds the bigrams within them, so its score does not depend on their order.
    """

    grams: Callable[[list[bytes]], Iterable[Hashable]] = pairwise

    def __init__(self, sentences: Sequence[str], references: Sequence[str]) -> None:
        columns: dict[Hashable, list[int]] = {}  # one column for each reference that has the bigram
        wanted: list[int] = []
        language = stemming_language(references)
        for reference in references:
            for bigram, count in Counter(self.grams(words(to_bytes(reference), language=language))).items():
                columns.setdefault(bigram, []).append(len(wanted))
                wanted.append(count)
        self.wanted = np.array(wanted, dtype=np.int32)
        self.total = max(sum(wanted), 1)
        self.counts = np.zeros((len(sentences), len(wanted)), dtype=np.int32)
        self.sizes = np.zeros(len(sentences), dtype=np.int64)  # a sentence's bigrams, once for each reference
        for row, sentence in enumerate(sentences):
            grams = list(self.grams(words(to_bytes(sentence), language=language)))
            self.sizes[row] = len(grams) * len(references)
            for shared in filter(None, map(columns.get, grams)):
                for column in shared:
                    self.counts[row, column] += 1

    def new_hits(self, chosen: Sequence[int], candidates: np.ndarray | slice = slice(None)) -> np.ndarray:
        """The matches that each candidate would add to `chosen`."""
        missing = np.maximum(self.wanted - self.counts[list(chosen)].sum(0), 0)
        return np.minimum(self.counts[candidates], missing).sum(1)

    def f1(self, chosen: Sequence[int]) -> float:
        hits, size = self._tally(chosen)
        return 2 * hits / size

    def f1_gains(self, chosen: Sequence[int]) -> np.ndarray:
        """g(S_i) = r(chosen + S_i) - r(chosen) for every sentence, where r is ROUGE-2 F1."""
        hits, size = self._tally(chosen)
        return 2 * (hits + self.new_hits(chosen)) / (size + self.sizes) - 2 * hits / size

    def best_set(self, most: int) -> list[int]:
        """The set of up to `most` sentences with the highest F1, in greedy order; empty if no bigram matches.

        Branch and bound. A set beats the best F1 so far, f, only if 2 * hits - f * size > 0. A sentence never
        adds more hits to a larger set, so its present contribution to that sum bounds all its later ones.
        """
        best: list[int] = []
        best_f1, visits = 0.0, 0

        def extend(chosen: list[int], candidates: np.ndarray) -> None:
            nonlocal best, best_f1, visits
            visits += 1
            hits, size = self._tally(chosen)
            if 2 * hits / size > best_f1:
                best, best_f1 = chosen, 2 * hits / size
            if not (free := most - len(chosen)):
                return
            added = self.new_hits(chosen, candidates)
            margins = 2 * added - best_f1 * self.sizes[candidates]
            order = np.argsort(-margins, kind="stable")[: np.count_nonzero(margins > 0)]
            for place, candidate in enumerate(candidates[order].tolist()):
                if visits >= _MOST_VISITS or 2 * hits - best_f1 * size + margins[order[place:][:free]].sum() <= 0:
                    break
                extend([*chosen, candidate], candidates[order[place + 1 :]])

        extend([], np.arange(len(self.sizes)))
        return self.greedy(len(best), best)

    def greedy(self, count: int, among: Sequence[int] | None = None) -> list[int]:
        """Up to `count` sentences, each the best given those before it, even if it lowers F1."""
        ordered: list[int] = []
        candidates = set(range(len(self.sizes)) if among is None else among)
        while len(ordered) < count and (rest := sorted(candidates - set(ordered))):
            ordered.append(rest[self.f1_gains(ordered)[rest].argmax()])
        return ordered

    def _tally(self, chosen: Sequence[int]) -> tuple[int, int]:
        """The set's hits, and its size plus the references'."""
        rows = list(chosen)
        return int(np.minimum(self.counts[rows].sum(0), self.wanted).sum()), int(self.sizes[rows].sum()) + self.total


class WordMatches(BigramMatches):
    """The same over single words, for ROUGE-1."""

    grams = list
