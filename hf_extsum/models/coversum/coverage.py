"""The expected ROUGE matches of a set of sentences, and what each other sentence would add."""

from collections.abc import Sequence

import numpy as np

from ..terms import Groups, sigmoid
from .settings import CoverSumSettings
from .stream import Stream

# Matches of one word are counted up to here; its chance of each further one falls geometrically.
LEVELS = 8
# Added to a sentence's length in its score, so that neither the shortest nor the longest sentences lead.
_LENGTH_DAMPING = 15


class Mentions:
    """Each place in a stream mentions a term and a bigram.

    `worth[k, gram]` is the chance that the summary has the gram more than k times, and for a bigram that times
    its weight. It is 0 for the gaps.
    """

    def __init__(
        self, stream: Stream, predictions: Sequence[np.ndarray], settings: CoverSumSettings, *, is_sized: bool
    ):
        term_logits, bigram_logits, _, judged = predictions
        bigram_weight = settings.budget_bigram_weight if is_sized else settings.bigram_weight
        # The words of a signpost or of boilerplate may be the right ones, but say nothing.
        self.kept = sigmoid(-judged[:, -1]) if settings.judges_sentences else np.ones(len(judged), np.float32)
        self.score_weight = settings.bigram_weight
        terms, bigrams, split = stream.terms, stream.bigrams, stream.split
        self.words, self.starts, self.grams = stream.words, stream.starts, stream.grams
        once, twice, more = sigmoid(np.ascontiguousarray(term_logits.T))
        self.terms = once * stream.is_word[terms.first]
        self.bigrams = sigmoid(bigram_logits) * stream.has_bigram[bigrams.first]
        self.worth = np.zeros((LEVELS + 1, split + len(bigrams.sizes)), dtype=np.float32)
        self.worth[0, :split], self.worth[0, split:] = self.terms, bigram_weight * self.bigrams
        for level, step in enumerate([twice, *[more] * (LEVELS - 2)]):
            np.multiply(self.worth[level, :split], step, out=self.worth[level + 1, :split])
        self.repeats = np.zeros(stream.grams.shape, dtype=np.int64)
        for kind, grams in enumerate((terms, bigrams)):
            places, earlier = _repeats_in_sentences(grams, stream.sentence)
            self.repeats[places, kind] = earlier * self.worth.shape[1]

    def scores(self) -> np.ndarray:
        """[sentences] Each one's expected matches on its own, for its length."""
        matches = np.concatenate([self.terms, self.score_weight * self.bigrams]).take(self.grams.ravel())
        sums = np.add.reduceat(matches, 2 * self.starts)
        return (sums * self.kept / (self.words + _LENGTH_DAMPING)).astype(np.float32)

    def unused(self) -> np.ndarray:
        """For a set without sentences, where each gram's next chance lies in the flattened `worth`."""
        return np.arange(self.worth.shape[1])


class Coverage:
    """Tracks a set over a pool of sentences. A gram's k-th mention in the set earns P(the summary has it k times)."""

    def __init__(self, mentions: Mentions, pool: np.ndarray, cursors: np.ndarray) -> None:
        """`cursors` began as `mentions.unused()`, and moves down a level with each mention that the set gains."""
        self.cursors, self.worth, self.level = cursors, mentions.worth.ravel(), mentions.worth.shape[1]
        lengths = mentions.words[pool] + 1  # with its gap, no sentence is empty
        ends = lengths.cumsum()
        firsts = ends - lengths
        places = np.arange(ends[-1]) + (mentions.starts[pool] - firsts).repeat(lengths)
        self.grams, self.repeats = mentions.grams.take(places, 0).ravel(), mentions.repeats.take(places, 0).ravel()
        self.kept = mentions.kept[pool]
        self.starts = 2 * firsts
        self.bounds = [*self.starts.tolist(), len(self.grams)]

    def mention_worth(self) -> np.ndarray:
        """[2 * places] Of each place's term, then its bigram. Past the last level, clipping lands on a zero."""
        return self.worth.take(self.cursors.take(self.grams) + self.repeats, mode="clip")

    def gains(self) -> np.ndarray:
        """[pool] What each sentence would add."""
        return np.add.reduceat(self.mention_worth(), self.starts) * self.kept

    def change(self, member: int, step: int) -> None:
        """Adds a sentence to the set (1) or takes it out (-1)."""
        np.add.at(self.cursors, self.grams[self.bounds[member] : self.bounds[member + 1]], step * self.level)


def _repeats_in_sentences(grams: Groups, sentence: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The few places whose gram stands before them in their sentence, and how often it does."""
    sentence = sentence.take(grams.order)
    is_repeat = sentence[1:] == sentence[:-1]
    is_repeat[grams.sizes[:-1].cumsum() - 1] = False  # where the next gram begins
    [repeats] = is_repeat.nonzero()
    lags = repeats - np.arange(len(repeats))  # the same within a run of them
    return grams.order[repeats + 1], np.arange(1, len(repeats) + 1) - lags.searchsorted(lags)
