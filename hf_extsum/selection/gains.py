"""The one thing that a model gives selection: what each sentence would add to those already chosen."""

from typing import NamedTuple

import numpy as np

from ..text.source import Source


class WeightedSpan(NamedTuple):
    source: str  # "document:N", "title:N" or "query"
    start: int
    end: int
    weight: float


Explanation = dict[str, list[WeightedSpan]]


class Relevance(NamedTuple):
    """The chance that each sentence answers the query, and that the input does."""

    sentences: np.ndarray
    whole: float


class Gains:
    """For one input. Here a sentence adds its score, whatever is chosen, and only the order of the gains counts."""

    count: int | None = 3  # sentences, where there is no budget
    # Above 0, gains are amounts that add up, and under a size budget each is divided by its size to this power.
    size_exponent = 0.0
    # With these two, a summary that has no size budget is worth its gains over its words and the reference's, as in F1.
    reference_words: float | None = None
    words: np.ndarray  # [sentences]
    least_words = 0.0  # before such a summary may end
    by_yield = False  # whether, with no budget, it grows by each gain for its words, which needs no exchanges
    # The shares of its gain that a sentence loses for each fault of reading, and for leaning on a missing sentence.
    reading_penalty = dangling_penalty = 0.0
    relevance: Relevance | None = None  # given a query, from a model that can judge it

    def __init__(self, source: Source, scores: np.ndarray) -> None:
        self.source, self.scores = source, scores

    def focus(self, pool: list[int]) -> None:
        """Names the sentences that the next calls are about, best score first. A member is a place in this list."""
        self.pool = pool

    def of_pool(self) -> np.ndarray:
        """[pool] What each would add. The values of those already added mean nothing."""
        return self.scores[self.pool]

    def add(self, member: int) -> None:
        """The sentence is now in the summary."""

    def remove(self, member: int) -> None:
        """Takes `add` back. Only gains with `reference_words` are asked to."""

    def explain(self, sentence: int) -> Explanation:
        """Why a sentence was chosen. It is asked once for each, in the order of their ranks."""
        return {}

    def span(self, sentence: int, weight: float) -> WeightedSpan:
        own = self.source.sentences[sentence]
        return WeightedSpan(f"document:{own.document}", own.start, own.end, weight)
