"""CoverSum, this project's own model. `docs/coversum.md` explains the method."""

from collections.abc import Iterator
from copy import deepcopy
from functools import partial
from itertools import compress
from typing import Any, ClassVar

import numpy as np
import torch
from torch import Tensor

from ...selection.gains import Gains
from ...selection.options import Options
from ...text.batch import Batch, encode
from ...text.source import LIMITS, Source
from ...text.vocabulary import UNKNOWN
from ..base import ExtractiveModel, ExtractiveOutput, Targets
from ..batch import IGNORED, TensorBatch, array, to_arrays, to_tensor
from ..graph import Arrays, run_graph
from ..lengths import LengthSample
from ..numerics import live_weights, working_dtype
from .answers.chances import BROAD, find_answers
from .answers.chances import GRAPH as ANSWER_GRAPH
from .answers.loss import answer_loss
from .answers.network import AnswerNetwork
from .answers.sections import split_inputs
from .configuration_coversum import CoverSumConfig
from .coverage import Mentions
from .features import build_features
from .layout import Layout, lay_out
from .loss import coverage_loss
from .network import CoverageNetwork, Predictions
from .portable import COVERAGE_GRAPH
from .scoring import BATCH_CHARACTERS, Scoring
from .stream import Stream
from .targets import JudgedSentences, ReferenceWords

_JUDGE_WEIGHT = 0.1  # in nats, of a squared change of 1 in a sentence's logit


class CoverSumModel(ExtractiveModel):
    """Predicts the chance that a human summary holds each word and bigram of the input, and that summary's length.

    A sentence's score is its expected matches on its own, for its length. Selection values whole sets.
    """

    config: CoverSumConfig
    batch_characters, limits = BATCH_CHARACTERS, LIMITS
    recipe: ClassVar[dict[str, Any]] = {
        "learning_rate": 3e-3,
        "embedding_rate_factor": 0.1,
        "per_device_train_batch_size": 16,
        "num_train_epochs": 2,
        "warmup_steps": 0.02,
        "weight_decay": 0.1,
    }
    fine_tuning: ClassVar[dict[str, Any]] = {"num_train_epochs": 3}

    def __init__(self, config: CoverSumConfig) -> None:
        super().__init__(config)
        self.network = CoverageNetwork(config)
        size = config.answer_embedding_size
        self.answers: Any = AnswerNetwork(config.vocab_size, size, config.answer_hidden_size) if size else None
        self.post_init()

    def _freeze_as_set(self) -> None:
        """Whether a query is a fact or a topic is read from these. A table of questions has no topics to hold them."""
        super()._freeze_as_set()
        for name, weight in self.answers.named_parameters() if self.answers else ():
            weight.requires_grad_(not name.startswith(("embeddings", "question_", "topic_")))

    def forward(
        self,
        *,
        labels: Tensor | None = None,
        answering: Tensor | None = None,
        judged: Tensor | None = None,
        num_items_in_batch: Tensor | int | None = None,
        **inputs: Tensor,
    ) -> ExtractiveOutput:
        """`labels` is [inputs, words]: the references' stem ids, a 0 after each reference, padded with -100.

        `answering` is [inputs, sentences], padded alike: 1 for each sentence that answers, else 0. An input that has
        any of these trains the answer network alone, and a batch with one gives only its loss. `judged`, of the
        same shape, holds the judge of worthless sentences to those logits.
        """
        tensors, like = TensorBatch.of(inputs), self.embeddings.weight
        if not len(tensors.sentence_lengths):
            return ExtractiveOutput(scores=tensors.pad(like.new_zeros(0)))
        batch, items = to_arrays(inputs), num_items_in_batch
        if answering is not None and (answering != IGNORED).any():
            if labels is None or not self.answers:
                raise ValueError("answering needs an answer network, and the labels that `question_targets` gives.")
            loss, scores = self._mixed_loss(batch, labels, answering, judged), None
        else:
            loss, scores = self._cover(batch, labels, judged)
            if self.answers and not self.training and batch.query_counts.any():
                self._score_answers(batch, scores)
        if loss is not None and labels is not None:
            loss = loss / ((labels != IGNORED).sum() if items is None else items)
        padded = None if scores is None else tensors.pad(torch.as_tensor(scores, device=like.device))
        return ExtractiveOutput(loss=loss, scores=padded)

    def _mixed_loss(self, batch: Batch, labels: Tensor, answering: Tensor, judged: Tensor | None) -> Tensor:
        """Each network runs on its own inputs only, so one that has none gets no gradient, and no weight decay."""
        is_asked = answering[:, 0] != IGNORED
        asked = _chosen(batch, is_asked)
        loss = answer_loss(self.answers, asked, answering[is_asked, : asked.input_lengths.max()])
        return loss if is_asked.all() else loss + self._cover(_chosen(batch, ~is_asked), labels[~is_asked], judged)[0]

    def _score_answers(self, batch: Batch, scores: np.ndarray) -> None:
        for own, end in zip(split_inputs(batch), batch.input_lengths.cumsum(), strict=True):
            if (found := find_answers(own, self.answers.run)).topic <= BROAD:
                scores[end - len(found.scores) : end] = found.scores

    def _cover(self, batch: Batch, labels: Tensor | None, judged: Tensor | None) -> tuple[Any, Any]:
        """The summed loss, if there are labels, and each sentence's score."""
        stream, like = Stream(batch), self.embeddings.weight
        ids = stream.ids
        if self.training and self.config.word_dropout:
            dropped = array(torch.rand(len(stream.terms.sizes)) < self.config.word_dropout)
            ids = np.where(dropped[stream.terms.of], UNKNOWN, ids)
        _, layout = lay_out(stream, build_features(stream, self.config, self._lookup), slice(None))
        predictions = self._predict(self.embeddings(to_tensor(ids, like)), layout._asdict())
        loss = None if labels is None else coverage_loss(predictions, stream, labels)
        if loss is not None and judged is not None:
            loss = loss + _JUDGE_WEIGHT * (predictions.sentences[:, -1] - judged[judged != IGNORED]).square().sum()
        return loss, Mentions(stream, list(map(array, predictions)), self.config, is_sized=False).scores()

    @property
    def judges_relevance(self) -> bool:
        return self.answers is not None

    def gains(self, sources: list[Source], options: Options) -> Iterator[Gains]:
        """The graphs need none of the modes that torch would be put in."""
        return self._gains(sources, options) if self._runs_graphs else super().gains(sources, options)

    def _gains(self, sources: list[Source], options: Options) -> Iterator[Gains]:
        return self.scoring().gains(sources, options)

    @property
    def _runs_graphs(self) -> bool:
        return (table := self.embeddings.weight).is_cpu and table.dtype == torch.float32

    def scoring(self) -> Scoring:
        """Through the graphs, which read the weights where they lie now; on a GPU or in half precision, by torch."""
        if not self._runs_graphs:
            return Scoring(self.config, self.vocabulary, self._lookup, self._run, self.answers and self.answers.run)
        return Scoring(
            self.config,
            self.vocabulary,
            partial(live_weights(self.embeddings, "")["weight"].take, axis=0),
            lambda inputs: run_graph(COVERAGE_GRAPH, live_weights(self.network, "network."), inputs),
            lambda inputs: run_graph(ANSWER_GRAPH, live_weights(self.answers, "answers."), inputs),
        )

    def _lookup(self, ids: np.ndarray) -> np.ndarray:
        return array(self.embeddings(to_tensor(ids, self.embeddings.weight)).float())

    def _run(self, inputs: Arrays) -> list[np.ndarray]:
        return list(map(array, self._predict(to_tensor(inputs["vectors"], self.embeddings.weight), inputs)))

    def _predict(self, vectors: Tensor, layout: Arrays) -> Predictions:
        vectors = vectors.to(working_dtype(vectors))
        return self.network(vectors, Layout(*(to_tensor(layout[name], vectors) for name in Layout._fields)))

    @torch.no_grad()
    def learn_length(self, samples: list[LengthSample]) -> None:
        """Moves the predicted length to the samples' in one step, and its bounds out of their way."""
        with self.evaluating():
            streams = (Stream(encode(self.vocabulary, [sample.source])) for sample in samples)
            predicted = np.concatenate([self.scoring().predict(stream)[2] for stream in streams])
        errors = np.log([sample.words for sample in samples]) - predicted
        self.network.length_output.bias.add_(float(np.median(errors)))
        config = self.config
        floor = float(np.percentile([own.words / own.source_words**config.length_exponent for own in samples], 10))
        shortest = round(np.percentile([sample.words for sample in samples], 10))
        config.least_reference_words = min(config.least_reference_words, max(shortest, 1))
        longest = round(np.percentile([sample.words for sample in samples], 90))
        config.length_floor = min(config.length_floor, round(floor, 2))
        config.max_reference_words = max(config.max_reference_words, longest)

    def targets(self) -> Targets:
        return ReferenceWords()

    def training_targets(self) -> Targets:
        """Summaries say nothing of which sentences are worthless, and the layers under that judge would drift."""
        return JudgedSentences(deepcopy(self).cpu().float().scoring) if self.config.judges_sentences else self.targets()


def _chosen(batch: Batch, is_chosen: Tensor) -> Batch:
    return Batch(*map(np.concatenate, zip(*compress(split_inputs(batch), is_chosen.tolist()), strict=True)))
