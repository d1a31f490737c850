"""What a sentence adds to a summary: the matches that it is expected to bring."""

import numpy as np

from ...selection.gains import Explanation, Gains, WeightedSpan
from ...text.source import Source
from ...text.vocabulary import stem_id
from ...text.words import token_spans, tokenize
from .coverage import Coverage, Mentions
from .settings import CoverSumSettings


class CoverageGains(Gains):
    count = None
    size_exponent = 0.8

    def __init__(
        self,
        source: Source,
        scores: np.ndarray,
        mentions: Mentions,
        cursors: np.ndarray,
        first: int,
        lengths: tuple[float, float],
        settings: CoverSumSettings,
        is_sized: bool,
    ) -> None:
        """`mentions` and `cursors` are the whole batch's, in which this input begins at sentence `first`."""
        super().__init__(source, scores)
        self.mentions, self.cursors, self.first = mentions, cursors, first
        self.words = mentions.words[first:]
        self.reference_words, self.least_words = lengths
        self.by_yield, self.reading_penalty = settings.search_by_yield, settings.reading_penalty
        self.dangling_penalty = settings.reading_penalty if is_sized else settings.dangling_penalty
        self.explained: np.ndarray | None = None

    def focus(self, pool: list[int]) -> None:
        self.coverage = Coverage(self.mentions, np.array(pool) + self.first, self.cursors)

    def of_pool(self) -> np.ndarray:
        return self.coverage.gains()

    def add(self, member: int) -> None:
        self.coverage.change(member, 1)

    def remove(self, member: int) -> None:
        self.coverage.change(member, -1)

    def explain(self, sentence: int) -> Explanation:
        """What each word adds to the sentences ranked above; a bigram's worth is shared by its two words."""
        if self.explained is None:
            self.explained = self.mentions.unused()
        coverage = Coverage(self.mentions, np.array([sentence + self.first]), self.explained)
        terms, bigrams = (coverage.kept * coverage.mention_worth()).reshape(-1, 2)[:-1].T
        coverage.change(0, 1)
        return {"words": weigh_words(self.source, sentence, terms + (bigrams + np.roll(bigrams, 1)) / 2)}


def weigh_words(source: Source, sentence: int, weights: np.ndarray) -> list[WeightedSpan]:
    """`weights` has one for each of the sentence's tokens that is not punctuation."""
    document, _, start, _, text, _ = source.sentences[sentence]
    language = source.languages[document]
    tokens = zip(token_spans(text), tokenize(text, language), strict=True)
    pairs = zip([span for span, token in tokens if stem_id(token, language) > 0], weights.tolist(), strict=True)
    return [WeightedSpan(f"document:{document}", start + a, start + b, weight) for (a, b), weight in pairs]
