"""Systems that learn nothing. They select under the same rules as the models."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np
from scipy import sparse

from ..data.rows import Row
from ..models.options import Options
from ..models.results import Result, build_result
from ..models.selection import Progress, Ranker
from ..rouge.oracle import BigramMatches
from ..text.source import Source, parse_input
from ..text.stop_words import STOP_STEMS
from ..text.vocabulary import Vocabulary
from .protocol import System, references_of

_DAMPING = 0.85
_ORACLE_SENTENCES = 5
_STEMS_ONLY = Vocabulary([])

Baseline = Callable[[Source, list[str]], Ranker]


def as_system(baseline: Baseline) -> System:
    def system(rows: Iterable[Row], **options: Any) -> Iterator[Result]:
        checked = Options.from_keywords(options)
        for row in rows:
            source = parse_input(row)
            ranker = baseline(source, references_of(row)) if source.sentences else Ranker(source, np.zeros(0))
            yield build_result(ranker, checked)

    return system


def lead(source: Source, references: list[str]) -> Ranker:
    """The first sentences."""
    return Ranker(source, -np.arange(len(source.sentences), dtype=float))


def text_rank(source: Source, references: list[str]) -> Ranker:
    """Mihalcea and Tarau 2004: PageRank over the shared words, divided by the sum of the log lengths."""
    present = _term_counts([sentence.text for sentence in source.sentences]).sign()
    shared = (present @ present.T).tocoo()
    log_lengths = np.log(present.sum(1).clip(1))
    shared.data *= (shared.row != shared.col) / (log_lengths[shared.row] + log_lengths[shared.col]).clip(1)
    return Ranker(source, _page_rank(shared.tocsr()))


class Oracle(Ranker):
    """Reads the references: the best set of up to five sentences by ROUGE-2 F1, or a greedy fill of a size budget."""

    def __init__(self, source: Source, references: list[str]) -> None:
        self.matches = BigramMatches([sentence.text for sentence in source.sentences], references)
        self.best = self.matches.best_set(_ORACLE_SENTENCES)
        self.default_count = max(len(self.best), 1)
        scores = self.matches.f1_gains([])
        scores[self.best] += 1  # keeps them on the shortlist
        super().__init__(source, scores)

    def pick(self, candidates: list[int], progress: Progress) -> int:
        if progress.room is not None:
            values = self.matches.new_hits(progress.chosen, np.array(candidates))
            return candidates[(values / self.matches.sizes[candidates].clip(1)).argmax()]
        if progress.count and progress.count < len(self.best):
            self.best = self.matches.best_set(progress.count)
        planned = [sentence for sentence in self.best if sentence in candidates]
        return planned[0] if planned else candidates[self.matches.f1_gains(progress.chosen)[candidates].argmax()]


def _term_counts(texts: list[str]) -> sparse.csr_array:
    """[texts, stems] counts of the content words."""
    _, stems, lengths = _STEMS_ONLY.encode(texts)
    is_content = ~np.isin(stems, STOP_STEMS)
    distinct, columns = np.unique(stems[is_content], return_inverse=True)
    rows = np.repeat(np.arange(len(texts)), lengths)[is_content]
    return sparse.csr_array((np.ones(len(rows)), (rows, columns)), shape=(len(texts), len(distinct)))


def _page_rank(weights: sparse.csr_array) -> np.ndarray:
    """Of a symmetric graph, scaled to a mean of about 1."""
    out_weights = weights.sum(1).clip(1e-12)
    ranks = np.ones(weights.shape[0])
    for _ in range(50):
        ranks = 1 - _DAMPING + _DAMPING * (weights @ (ranks / out_weights))
    return ranks
