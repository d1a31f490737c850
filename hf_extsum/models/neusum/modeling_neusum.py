"""NeuSum: Zhou et al. 2018, "Neural Document Summarization by Jointly Learning to Score and Select Sentences"."""

from collections.abc import Iterator, Mapping
from typing import Any, ClassVar

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from ...selection.gains import Explanation, Gains
from ...selection.options import Options
from ...text.batch import encode
from ...text.source import Source
from ...text.vocabulary import UNKNOWN
from ..base import ExtractiveModel, ExtractiveOutput, Targets, mean_loss
from ..batch import IGNORED, TensorBatch, array, segment_sum, starts, to_tensors
from ..numerics import distinct_ids, saturation, tanh
from ..recurrent import BiGRU
from .configuration_neusum import NeuSumConfig
from .targets import OracleTargets

_BLOCK = 1_024  # sentences scored at once, so that a book's stay in the cache


class NeuSumModel(ExtractiveModel):
    """Two BiGRUs encode the sentences s_i. At each step t, with s_0 = 0:

    h_t = GRU(s_{t-1}, h_{t-1}), where s_{t-1} is the sentence selected last
    delta(S_i) = W_s tanh(W_q h_t + W_d s_i)
    """

    config: NeuSumConfig
    initial_gain = 3**0.5
    recipe: ClassVar[dict[str, Any]] = {
        "learning_rate": 1e-3,
        "per_device_train_batch_size": 64,
        "num_train_epochs": 4,
        "max_grad_norm": 5.0,
    }
    fine_tuning: ClassVar[dict[str, Any]] = {"per_device_train_batch_size": 16, "num_train_epochs": 3}

    def __init__(self, config: NeuSumConfig) -> None:
        super().__init__(config)
        width = 2 * config.document_hidden_size
        self.sentence_encoder = BiGRU(config.embedding_size, config.sentence_hidden_size)
        self.document_encoder = BiGRU(2 * config.sentence_hidden_size, config.document_hidden_size)
        self.initial_state = nn.Linear(config.document_hidden_size, config.extractor_hidden_size)
        self.extractor = nn.GRUCell(width, config.extractor_hidden_size)
        self.state_projection = nn.Linear(config.extractor_hidden_size, config.scorer_hidden_size, bias=False)  # W_q
        self.sentence_projection = nn.Linear(width, config.scorer_hidden_size)  # W_d
        self.scorer = nn.Linear(config.scorer_hidden_size, 1, bias=False)  # W_s
        self.post_init()

    def forward(
        self,
        *,
        labels: Tensor | None = None,
        gains: Tensor | None = None,
        num_items_in_batch: Tensor | int | None = None,
        **inputs: Tensor,
    ) -> ExtractiveOutput:
        """Gives the first step's scores and, with `labels`, the KL loss along them.

        Args:
            labels: [inputs, steps] The sentence to select at each step, padded with -100.
            gains: [inputs, sentences, steps], or flattened to two dimensions: what each sentence would gain at
                each step. Without it, only the labelled sentence gains.
        """
        batch = TensorBatch.of(inputs)
        sentences, keys, state = self.encode(batch)
        scores = self.score(state, keys, batch.sentence_inputs)
        if labels is None:
            return ExtractiveOutput(scores=batch.pad(scores))
        if labels.dim() != 2 or labels.is_floating_point() or (labels >= batch.input_lengths[:, None]).any():
            raise ValueError(
                "labels must be [inputs, steps] sentence numbers in the order to select, padded with -100."
            )

        available, losses, step_scores = batch.sentence_mask, [], scores
        for step, label in enumerate(labels.unbind(1)):
            active, label = label != IGNORED, label.clamp(min=0)
            taken = functional.one_hot(label, available.shape[1]).bool()
            gain = taken.float() if gains is None else gains.reshape(*available.shape, -1)[..., step]
            losses.append(self._divergence(batch.pad(step_scores)[active], gain[active], available[active]))
            available = available & ~taken
            if self.config.use_history and step + 1 < labels.shape[1]:
                selected = (starts(batch.input_lengths) + label).clamp(max=len(sentences) - 1)
                state = self.extractor(sentences[selected], state)
                step_scores = self.score(state, keys, batch.sentence_inputs)
        return ExtractiveOutput(loss=mean_loss(torch.cat(losses), num_items_in_batch), scores=batch.pad(scores))

    def encode(self, batch: TensorBatch) -> tuple[Tensor, Tensor, Tensor]:
        """s_i [sentences, width], W_d s_i [sentences, scorer], and h_1 [inputs, extractor].

        Each document is encoded alone, so each has its own lead; h_0 reads the mean of their last backward states.
        """
        config, ids = self.config, batch.input_ids
        if self.training and config.word_dropout:
            ids = ids.masked_fill(torch.rand(ids.shape, device=ids.device) < config.word_dropout, UNKNOWN)
        words, rows = distinct_ids(ids)
        lengths = batch.sentence_lengths.clamp(max=config.max_sentence_tokens)
        vectors = self.sentence_encoder.last_states(
            self.embeddings(words), rows, starts(batch.sentence_lengths), lengths
        )
        vectors = functional.dropout(vectors, config.sentence_dropout, self.training)
        sentences = self.document_encoder(vectors, batch.document_lengths)

        inputs = len(batch.input_lengths)
        backward = sentences[starts(batch.document_lengths), config.document_hidden_size :]
        documents = batch.document_inputs.bincount(minlength=inputs).clamp(min=1)
        state = tanh(self.initial_state(segment_sum(backward, batch.document_inputs, inputs) / documents[:, None]))
        sentences = functional.dropout(sentences, config.document_dropout, self.training)
        state = self.extractor(sentences.new_zeros(inputs, sentences.shape[1]), state)
        return sentences, self.sentence_projection(sentences), state

    def score(self, state: Tensor, keys: Tensor, owners: Tensor | slice = slice(None)) -> Tensor:
        """[sentences] delta(S_i), where `owners` gives each sentence's row of `state`."""
        return (tanh(self.state_projection(state)[owners] + keys) * self.scorer.weight).sum(1).float()

    def _divergence(self, scores: Tensor, gains: Tensor, available: Tensor) -> Tensor:
        """[inputs] KL between P = softmax(delta) and Q = softmax(tau * min-max gain), over the sentences left."""
        low = gains.masked_fill(~available, torch.inf).amin(1, keepdim=True)
        high = gains.masked_fill(~available, -torch.inf).amax(1, keepdim=True)
        sharpened = self.config.temperature * (gains - low) / (high - low).clamp(min=1e-12)
        model, target = (
            logits.masked_fill(~available, -torch.inf).log_softmax(1).masked_fill(~available, 0)
            for logits in (scores, sharpened)
        )
        first, second = (target, model) if self.config.kl_direction == "target_model" else (model, target)
        return (first.exp() * (first - second)).sum(1)

    def _diagnose(self, batch: TensorBatch, inputs: Mapping[str, Tensor]) -> dict[str, Tensor]:
        _, keys, state = self.encode(batch)
        return {"saturation": saturation(tanh(self.state_projection(state)[batch.sentence_inputs] + keys))}

    def _gains(self, sources: list[Source], options: Options) -> Iterator[Gains]:
        batch = encode(self.vocabulary, sources)
        sentences, keys, state = self.encode(to_tensors(batch, self.embeddings.weight))
        counts = batch.input_lengths.tolist()
        for source, *tensors in zip(sources, sentences.split(counts), keys.split(counts), state.split(1), strict=True):
            yield _StepGains(source, self, *tensors, explain=options.explain)

    def targets(self) -> Targets:
        return OracleTargets(self.config.max_oracle_sentences)


class _StepGains(Gains):
    """Feeds each selected sentence to the extractor, and scores the candidates again."""

    def __init__(
        self, source: Source, model: NeuSumModel, sentences: Tensor, keys: Tensor, state: Tensor, *, explain: bool
    ) -> None:
        super().__init__(source, array(torch.cat([model.score(state, block) for block in keys.split(_BLOCK)])))
        self.count = model.config.num_sentences
        self.model, self.sentences, self.keys, self.state = model, sentences, keys, state
        self.last: int | None = None
        self.steps: dict[int, Explanation] | None = {} if explain else None

    def of_pool(self) -> np.ndarray:
        self.values = self.scores[self.pool]
        if self.last is not None and self.model.config.use_history:
            self.state = self.model.extractor(self.sentences[self.last : self.last + 1], self.state)
            self.values = array(self.model.score(self.state, self.keys[torch.from_numpy(np.array(self.pool))]))
        return self.values

    def add(self, member: int) -> None:
        self.last = self.pool[member]
        if self.steps is not None:
            pairs = sorted(zip(self.pool, self.values.tolist(), strict=True))
            self.steps[self.last] = {"step_scores": [self.span(*pair) for pair in pairs]}

    def explain(self, sentence: int) -> Explanation:
        return (self.steps or {})[sentence]
