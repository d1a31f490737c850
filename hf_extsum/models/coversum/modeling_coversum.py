"""CoverSum, this project's own model. `docs/coversum.md` explains the method."""

from collections.abc import Iterator
from typing import Any, ClassVar

import numpy as np
import torch
from torch import Tensor

from ...text.source import Source
from ..base import ExtractiveModel, ExtractiveOutput, Targets
from ..batch import IGNORED, Batch
from ..selection import Ranker
from ..terms import array
from .configuration_coversum import CoverSumConfig
from .coverage import LEVELS, Mentions
from .loss import coverage_loss
from .network import CoverageNetwork, Predictions
from .selection import CoverageRanker
from .stream import Stream
from .targets import ReferenceWords

_REFERENCE_WORDS = 10, 300
# Added to a sentence's length in its score, so that neither the shortest nor the longest sentences lead.
_LENGTH_DAMPING = 15


class CoverSumModel(ExtractiveModel):
    """Predicts the chance that a human summary holds each word and bigram of the input, and that summary's length.

    A sentence's score is its expected matches on its own, for its length. Selection values whole sets.
    """

    config: CoverSumConfig
    batch_sentences = 800  # it keeps several vectors for every word, and they should stay in the cache
    recipe: ClassVar[dict[str, Any]] = {
        "learning_rate": 3e-3,
        "embedding_rate_factor": 0.1,
        "per_device_train_batch_size": 16,
        "num_train_epochs": 2,
        "warmup_steps": 0.02,
        "weight_decay": 0.1,
    }

    def __init__(self, config: CoverSumConfig) -> None:
        super().__init__(config)
        self.network = CoverageNetwork(config)
        self.post_init()

    def forward(
        self, *, labels: Tensor | None = None, num_items_in_batch: Tensor | int | None = None, **inputs: Tensor
    ) -> ExtractiveOutput:
        """`labels` is [inputs, words]: the references' stem ids, a 0 after each reference, padded with -100."""
        batch, like = Batch(**inputs), self.embeddings.weight
        if not len(batch.sentence_lengths):
            return ExtractiveOutput(scores=batch.pad(like.new_zeros(0)))
        stream = Stream(batch)
        predictions = self.network(stream, self.embeddings)
        loss = None
        if labels is not None:
            words = (labels != IGNORED).sum() if num_items_in_batch is None else num_items_in_batch
            loss = coverage_loss(predictions, stream, labels) / words
        scores = self._scores(stream, *_chances(predictions, stream))
        return ExtractiveOutput(loss=loss, scores=batch.pad(torch.as_tensor(scores, device=like.device)))

    def _scores(self, stream: Stream, terms: np.ndarray, bigrams: np.ndarray) -> np.ndarray:
        matches = terms[stream.terms.of, 0] + self.config.bigram_weight * bigrams[stream.bigrams.of]
        return (np.bincount(stream.sentence, matches) / (stream.words + _LENGTH_DAMPING)).astype(np.float32)

    def rankers(self, batch: Batch, sources: list[Source], *, explain: bool) -> Iterator[Ranker]:
        stream = Stream(batch)
        predictions = self.network(stream, self.embeddings)
        terms, bigrams = _chances(predictions, stream)
        scores = self._scores(stream, terms, bigrams)
        # The long texts of training have summaries too short for a report, so there a floor takes over.
        floors = 1.5 * np.sqrt(np.bincount(stream.sentence_input, stream.words, stream.inputs))
        floors *= array(batch.query_counts) == 0
        lengths = np.maximum(array(predictions.log_lengths.exp()), floors).clip(*_REFERENCE_WORDS).round(1)
        numbers = np.arange(stream.inputs + 1)
        sentence_bounds = stream.sentence_input.searchsorted(numbers)
        place_bounds = np.append(0, stream.gaps + 1)[sentence_bounds]
        term_bounds, bigram_bounds = (stream.input_of(g).searchsorted(numbers) for g in (stream.terms, stream.bigrams))
        for number, source in enumerate(sources):
            sentences, places, own_terms, own_bigrams = (
                slice(*bounds[number : number + 2])
                for bounds in (sentence_bounds, place_bounds, term_bounds, bigram_bounds)
            )
            split = own_terms.stop - own_terms.start
            chances = np.zeros((split + own_bigrams.stop - own_bigrams.start, LEVELS + 1), dtype=np.float32)
            chances[:split, :LEVELS], chances[split:, 0] = terms[own_terms], bigrams[own_bigrams]
            mentions = Mentions(
                terms=stream.terms.of[places] - own_terms.start,
                bigrams=stream.bigrams.of[places] - own_bigrams.start + split,
                starts=stream.gaps[sentences] - stream.words[sentences] - places.start,
                words=stream.words[sentences],
                chances=chances,
            )
            yield CoverageRanker(source, scores[sentences], mentions, float(lengths[number]), self.config)

    def targets(self) -> Targets:
        return ReferenceWords()


def _chances(predictions: Predictions, stream: Stream) -> tuple[np.ndarray, np.ndarray]:
    """[terms, LEVELS] and [bigrams]; 0 for the gaps."""
    steps = array(predictions.terms.sigmoid())[:, np.arange(LEVELS).clip(max=2)]
    steps[:, 0] *= stream.stems[stream.terms.first] > 0
    return steps.cumprod(1), array(predictions.bigrams.sigmoid()) * stream.has_bigram[stream.bigrams.first]
