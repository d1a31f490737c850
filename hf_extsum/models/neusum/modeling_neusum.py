"""NeuSum: Zhou et al. 2018, "Neural Document Summarization by Jointly Learning to Score and Select Sentences"."""

from collections.abc import Iterator, Mapping
from copy import copy, deepcopy
from typing import Any, ClassVar

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from ...selection.gains import Explanation, Gains
from ...selection.options import Options
from ...text.batch import Batch, encode
from ...text.source import Source
from ...text.vocabulary import UNKNOWN
from ..base import ExtractiveModel, ExtractiveOutput, Targets, mean_loss
from ..batch import IGNORED, TensorBatch, array, segment_sum, starts, to_arrays, to_tensor, to_tensors
from ..numerics import distinct_ids, saturation, tanh
from ..recurrent import BiGRU
from ..terms import group
from .configuration_neusum import NeuSumConfig
from .repeats import Repeats
from .targets import OracleTargets, Rouge

_BLOCK = 1_024  # sentences scored at once, so that a book's stay in the cache
_OVERLAP_SCALE = 8.0  # most shares are under 0.2, too small beside the scorer's other inputs to be learnt quickly


class NeuSumModel(ExtractiveModel):
    """Two BiGRUs encode the sentences s_i. At each step t, with s_0 = 0:

    h_t = GRU(s_{t-1}, h_{t-1}), where s_{t-1} is the sentence selected last
    delta(S_i) = W_s tanh(W_q h_t + W_d s_i)

    Inside the tanh, `multiply_state` adds (U_q h_t) * (U_d s_i), and `use_overlap` adds W_o overlap(S_i, selected).
    `normalize_scorer` gives that sum a mean of 0 and a variance of 1.
    """

    config: NeuSumConfig
    recipe: ClassVar[dict[str, Any]] = {
        "learning_rate": 3e-3,
        "embedding_rate_factor": 0.25,
        "per_device_train_batch_size": 32,
        "num_train_epochs": 2,
        "warmup_steps": 0.03,
        "max_grad_norm": 5.0,
    }
    fine_tuning: ClassVar[dict[str, Any]] = {
        "learning_rate": 1e-3,
        "embedding_rate_factor": 1.0,
        "per_device_train_batch_size": 16,
        "num_train_epochs": 3,
        "warmup_steps": 0,
    }

    def __init__(self, config: NeuSumConfig) -> None:
        super().__init__(config)
        self.initial_gain = config.initial_gain
        width, projected = 2 * config.document_hidden_size, config.scorer_hidden_size * (1 + config.multiply_state)
        self.sentence_encoder = BiGRU(config.embedding_size + config.count_mentions, config.sentence_hidden_size)
        self.document_encoder = BiGRU(2 * config.sentence_hidden_size, config.document_hidden_size)
        self.initial_state = nn.Linear(config.document_hidden_size, config.extractor_hidden_size)
        self.extractor = nn.GRUCell(width, config.extractor_hidden_size)
        self.state_projection = nn.Linear(config.extractor_hidden_size, projected, bias=False)  # W_q, then U_q
        self.sentence_projection = nn.Linear(width, projected)  # W_d, then U_d
        self.scorer = nn.Linear(config.scorer_hidden_size, 1, bias=False)  # W_s
        if config.use_overlap:
            self.overlap_projection = nn.Linear(2, config.scorer_hidden_size, bias=False)  # W_o
        self.post_init()

    def forward(
        self,
        *,
        labels: Tensor | None = None,
        gains: Tensor | None = None,
        word_matches: Tensor | None = None,
        bigram_matches: Tensor | None = None,
        num_items_in_batch: Tensor | int | None = None,
        **inputs: Tensor,
    ) -> ExtractiveOutput:
        """Gives the first step's scores and, with `labels`, the KL loss along them.

        Args:
            labels: [inputs, steps] The sentence to select at each step, padded with -100.
            gains: [inputs, sentences, steps], or flattened to two dimensions: what each sentence would gain at
                each step. Without it, only the labelled sentence gains.
            word_matches, bigram_matches: As `targets` gives them, padded with -100. `own_picks` and `rouge1_weight`
                need them, and then work the gains out anew. With `own_picks`, `labels` only counts the steps.
        """
        config, batch = self.config, TensorBatch.of(inputs)
        history = _History(self, batch, to_arrays(inputs))
        scores = first_scores = history.scores()
        if labels is None:
            return ExtractiveOutput(scores=scores)
        if labels.dim() != 2 or labels.is_floating_point() or (labels >= batch.input_lengths[:, None]).any():
            raise ValueError(
                "labels must be [inputs, steps] sentence numbers in the order to select, padded with -100."
            )

        rouges = None
        if word_matches is not None and bigram_matches is not None and (config.own_picks or config.rouge1_weight):
            rouges = Rouge(word_matches, batch), Rouge(bigram_matches, batch)
        selected, losses = torch.zeros_like(batch.sentence_mask), []
        for step, label in enumerate(labels.unbind(1)):
            active, available = label != IGNORED, batch.sentence_mask & ~selected
            pick = scores.masked_fill(selected, -torch.inf).argmax(1) if rouges and config.own_picks else label
            taken = functional.one_hot(pick := pick.clamp(min=0), available.shape[1]).bool()
            if rouges:  # less r(selected), which min-max normalization would cancel
                gain = config.rouge1_weight * rouges[0].with_each(selected) + rouges[1].with_each(selected)
            else:
                gain = taken.float() if gains is None else gains.reshape(*available.shape, -1)[..., step]
            losses.append(self._divergence(scores[active], gain[active], available[active]))
            selected = selected | taken
            if config.use_history and step + 1 < labels.shape[1]:
                scores = history.after(pick)
        return ExtractiveOutput(loss=mean_loss(torch.cat(losses), num_items_in_batch), scores=first_scores)

    def encode(self, batch: TensorBatch, repeats: Repeats | None) -> tuple[Tensor, Tensor, Tensor]:
        """s_i [sentences, width], their projections as keys, and h_1 [inputs, extractor].

        Each document is encoded alone, so each has its own lead; h_0 reads the mean of their last backward states.
        """
        config, lengths = self.config, batch.sentence_lengths.clamp(max=self.config.max_sentence_tokens)
        table, rows = self._words(batch.input_ids, repeats)
        vectors = self.sentence_encoder.last_states(table, rows, starts(batch.sentence_lengths), lengths)
        vectors = functional.dropout(vectors, config.sentence_dropout, self.training)
        sentences = self.document_encoder(vectors, batch.document_lengths)

        inputs = len(batch.input_lengths)
        backward = sentences[starts(batch.document_lengths), config.document_hidden_size :]
        documents = batch.document_inputs.bincount(minlength=inputs).clamp(min=1)
        state = tanh(self.initial_state(segment_sum(backward, batch.document_inputs, inputs) / documents[:, None]))
        sentences = functional.dropout(sentences, config.document_dropout, self.training)
        state = self.extractor(sentences.new_zeros(inputs, sentences.shape[1]), state)
        return sentences, self.sentence_projection(sentences), state

    def repeats(self, batch: Batch) -> Repeats | None:
        return Repeats(batch) if self.config.count_mentions or self.config.use_overlap else None

    def _words(self, ids: Tensor, repeats: Repeats | None) -> tuple[Tensor, Tensor]:
        """The sentence encoder's distinct inputs, and each token's row among them."""
        if self.training and self.config.word_dropout:
            ids = ids.masked_fill(torch.rand(ids.shape, device=ids.device) < self.config.word_dropout, UNKNOWN)
        if not (repeats and self.config.count_mentions):
            words, rows = distinct_ids(ids)
            return self.embeddings(words), rows
        distinct = group(repeats.mentions * self.config.vocab_size + array(ids))
        vectors = self.embeddings(ids[to_tensor(distinct.first, ids)])
        mentions = to_tensor(np.log1p(repeats.mentions[distinct.first, None]), vectors)
        return torch.cat([vectors, mentions], 1), to_tensor(distinct.of, ids)

    def hidden(self, queries: Tensor, keys: Tensor, overlap: np.ndarray | None = None) -> Tensor:
        """[sentences, scorer] The scorer's tanh. `queries` is the projected state: one row, or one for each key."""
        size = self.config.scorer_hidden_size
        inner = queries[:, :size] + keys[:, :size]
        if self.config.multiply_state:
            inner = inner.addcmul(queries[:, size:], keys[:, size:])
        if overlap is not None:
            inner = inner + self.overlap_projection(to_tensor(_OVERLAP_SCALE * overlap, self.scorer.weight))
        return tanh(functional.layer_norm(inner, [size]) if self.config.normalize_scorer else inner)

    def score(self, queries: Tensor, keys: Tensor, overlap: np.ndarray | None = None) -> Tensor:
        """[sentences] delta(S_i)."""
        return (self.hidden(queries, keys, overlap) * self.scorer.weight).sum(1).float()

    def overlap(self, repeats: Repeats | None, picks: np.ndarray, candidates: np.ndarray) -> np.ndarray | None:
        """The candidates' overlap once `picks` are selected too."""
        if not (repeats and self.config.use_overlap):
            return None
        repeats.select(picks)
        return repeats.overlap(candidates)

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
        """`saturation` is the scorer's, at the first step.

        `history_effect` is 1 less the correlation of the second step's scores after the best first pick with those
        after the next best. It is 0 if the history only counts steps. `state_effect` leaves the overlap out of both.
        """
        history = _History(self, batch, to_arrays(inputs))
        signs = {"saturation": saturation(self.hidden(history.queries(), history.keys))}
        if self.config.use_history and (usable := batch.input_lengths >= 5).any():
            picks = history.scores().topk(2).indices
            others = batch.sentence_mask.scatter(1, picks, False)[usable]
            for name, repeats in (("history_effect", history.repeats), ("state_effect", None)):
                scores = torch.stack([history.branch(repeats).after(pick)[usable] for pick in picks.T], 1)
                agreements = [own[:, mask].corrcoef()[0, 1] for own, mask in zip(scores, others, strict=True)]
                signs[name] = 1 - torch.stack(agreements).nan_to_num(1).mean()
        return signs

    def _gains(self, sources: list[Source], options: Options) -> Iterator[Gains]:
        batch = encode(self.vocabulary, sources)
        history, first = _History(self, to_tensors(batch, self.embeddings.weight), batch), 0
        for source, state in zip(sources, history.state.split(1), strict=True):
            yield _StepGains(source, history, first, state, explain=options.explain)
            first += len(source.sentences)

    def targets(self) -> Targets:
        config = self.config
        return OracleTargets(config.max_oracle_sentences, config.num_sentences if config.own_picks else None)


class _History:
    """An encoded batch, whose inputs each select one sentence a step."""

    def __init__(self, model: NeuSumModel, batch: TensorBatch, arrays: Batch) -> None:
        self.model, self.batch, self.repeats = model, batch, model.repeats(arrays)
        self.sentences, self.keys, self.state = model.encode(batch, self.repeats)

    def queries(self) -> Tensor:
        return self.model.state_projection(self.state).index_select(0, self.batch.sentence_inputs)

    def scores(self, overlap: np.ndarray | None = None) -> Tensor:
        """[inputs, sentences]"""
        return self.batch.pad(self.model.score(self.queries(), self.keys, overlap))

    def after(self, picks: Tensor) -> Tensor:
        """The scores once each input has selected that sentence of its own, or its last if it has too few."""
        lengths = self.batch.input_lengths
        picks = starts(lengths) + picks.minimum(lengths - 1)
        self.state = self.model.extractor(self.sentences[picks], self.state)
        return self.scores(self.model.overlap(self.repeats, array(picks[lengths > 0]), np.arange(len(self.keys))))

    def branch(self, repeats: Repeats | None) -> "_History":
        other = copy(self)
        other.repeats = deepcopy(repeats)
        return other


class _StepGains(Gains):
    """Feeds each selected sentence to the extractor, and scores the candidates again.

    Its sentences are those of `encoded` from `first` on.
    """

    def __init__(self, source: Source, encoded: _History, first: int, state: Tensor, *, explain: bool) -> None:
        self.model, self.encoded, self.first, self.state = encoded.model, encoded, first, state
        query, keys = self.model.state_projection(state), encoded.keys[first : first + len(source.sentences)]
        super().__init__(source, array(torch.cat([self.model.score(query, block) for block in keys.split(_BLOCK)])))
        self.count = self.model.config.num_sentences
        self.last: int | None = None
        self.steps: dict[int, Explanation] | None = {} if explain else None

    def of_pool(self) -> np.ndarray:
        model, encoded, self.values = self.model, self.encoded, self.scores[self.pool]
        if self.last is not None and model.config.use_history:
            last, pool = self.first + self.last, self.first + np.array(self.pool)
            self.state = model.extractor(encoded.sentences[last : last + 1], self.state)
            overlap = model.overlap(encoded.repeats, np.array([last]), pool)
            keys = encoded.keys[torch.from_numpy(pool)]
            self.values = array(model.score(model.state_projection(self.state), keys, overlap))
        return self.values

    def add(self, member: int) -> None:
        self.last = self.pool[member]
        if self.steps is not None:
            pairs = sorted(zip(self.pool, self.values.tolist(), strict=True))
            self.steps[self.last] = {"step_scores": [self.span(*pair) for pair in pairs]}

    def explain(self, sentence: int) -> Explanation:
        return (self.steps or {})[sentence]
