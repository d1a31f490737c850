"""SRSum: Ren et al. 2018, "Sentence Relations for Extractive Summarization with Deep Neural Networks"."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import torch
from torch import Tensor, nn
from transformers import initialization as init

from ...selection.gains import Explanation, Gains
from ...selection.novelty import NoveltyGains
from ...selection.options import Options
from ...text.batch import Batch, encode
from ...text.source import Source
from ..base import ExtractiveModel, ExtractiveOutput, Targets, mean_loss
from ..batch import IGNORED, TensorBatch, array, starts, to_arrays, to_tensors
from ..lengths import LengthSample, usual_sentences
from ..numerics import saturation, tanh
from .configuration_srsum import SRSumConfig
from .context import CSRSum
from .diagnostics import change, entropies, mean_cosine, with_next_query
from .explanation import Attentions
from .handcrafted import handcrafted_features
from .matches import Matches
from .prior import PriorSum
from .query import QSRSum
from .scaling import centre, input_means, standardize
from .surface import surface_features
from .targets import RougeTargets
from .title import TSRSum

# At an identity start: of each word in its bigram, which keeps the tanh off its ends, and of the random weights.
_WORD_SHARE, _NOISE_SHARE = 0.3, 0.2


@dataclass
class SRSumOutput(ExtractiveOutput):
    """`features` holds the MLP's input by sub-model, each [inputs, sentences, width]."""

    features: dict[str, Tensor] | None = None


class SRSumModel(ExtractiveModel):
    """f(S_t) = MLP([f_CSR; f_TSR; f_QSR; f_Prior; f_SF]) (Equation 3), fitted to ROUGE-2 by MSE (Equation 4)."""

    config: SRSumConfig
    recipe: ClassVar[dict[str, Any]] = {"learning_rate": 3e-3, "per_device_train_batch_size": 1, "num_train_epochs": 4}
    fine_tuning: ClassVar[dict[str, Any]] = {
        "learning_rate": 1e-3,
        "per_device_train_batch_size": 4,
        "num_train_epochs": 3,
    }

    def __init__(self, config: SRSumConfig) -> None:
        super().__init__(config)
        parts = config.feature_sizes
        self.prior = PriorSum(config) if parts.keys() & {"prior", "context", "title", "query"} else None
        self.context = CSRSum(config) if "context" in parts else None
        self.title = TSRSum(config) if "title" in parts else None
        self.query = QSRSum(config) if "query" in parts else None
        self.matches = Matches(config) if "matches" in parts else None
        widths = [sum(parts.values()), config.first_hidden_size, config.second_hidden_size, 1]
        self.mlp = nn.ModuleList(map(nn.Linear, widths, widths[1:]))
        self.post_init()

    def forward(
        self, *, labels: Tensor | None = None, num_items_in_batch: Tensor | int | None = None, **inputs: Tensor
    ) -> SRSumOutput:
        """`labels` is [inputs, sentences]: the score that each sentence should get, or -100."""
        batch = TensorBatch.of(inputs)
        scores, features, _ = self.score(to_arrays(inputs))
        loss = None
        if labels is not None:
            wanted = batch.unpad(labels)
            loss = mean_loss((scores - wanted)[wanted != IGNORED].square(), num_items_in_batch)
        padded = {name: batch.pad(values, 0) for name, values in features.items()}
        return SRSumOutput(loss=loss, scores=batch.pad(scores), features=padded)

    def score(self, batch: Batch) -> tuple[Tensor, dict[str, Tensor], Attentions]:
        """[sentences] scores, the [sentences, width] features behind them, and the attentions."""
        attentions = Attentions(self.config.max_sentence_tokens)
        if not len(batch.sentence_lengths):
            return self.embeddings.weight.new_zeros(0), {}, attentions
        features = self._features(batch, attentions)
        return self._layers(features)[-1][:, 0].float(), features, attentions

    def _layers(self, features: Mapping[str, Tensor]) -> list[Tensor]:
        """The output of each of the MLP's layers."""
        outputs = [torch.cat([features[name] for name in self.config.feature_sizes], 1)]
        for layer in self.mlp:
            outputs.append(tanh(layer(outputs[-1])))
        return outputs[1:]

    def _features(self, batch: Batch, attentions: Attentions) -> dict[str, Tensor]:
        table, config = self.embeddings.weight, self.config
        tensors = to_tensors(batch, table)
        found = {} if self.prior is None else self._relations(tensors, self.prior, attentions)
        learnt = {name: found[name] for name in found if name != "prior" and config.normalize_relations}
        if self.matches is not None:
            learnt["matches"] = self.matches(batch, self.embeddings)
            if config.use_match_levels:  # which standardising hides
                levels = input_means(learnt["matches"].detach().float(), tensors.sentence_inputs, tensors.input_lengths)
                found["match_levels"] = levels.sqrt().to(table)[tensors.sentence_inputs]
        if learnt:
            scaled = standardize(
                torch.cat([*learnt.values()], 1).float(), tensors.sentence_inputs, tensors.input_lengths
            )
            found.update(zip(learnt, scaled.to(table).split([own.shape[1] for own in learnt.values()], 1), strict=True))

        counted = {"surface": surface_features(batch)} if config.use_surface else {}
        if config.use_handcrafted:
            counted["handcrafted"] = handcrafted_features(
                batch, array(table.float()), config.context_before, config.context_after, config.use_query
            )
        for name, values in counted.items():  # in double precision, which not every device has
            scaled = standardize(torch.from_numpy(values), tensors.sentence_inputs.cpu(), tensors.input_lengths.cpu())
            found[name] = scaled.to(table)
        return {name: found[name] for name in config.feature_sizes}

    def _relations(self, batch: TensorBatch, prior: PriorSum, attentions: Attentions) -> dict[str, Tensor]:
        halves, rows = prior.halves(self.embeddings, torch.cat([batch.input_ids, batch.title_ids, batch.query_ids]))
        first = starts(batch.sentence_lengths)
        sentences, means = prior(halves, rows, first, batch.sentence_lengths), None
        if self.config.normalize_relations:
            means = input_means(sentences.vectors.float(), batch.sentence_inputs, batch.input_lengths)
            sentences = sentences._replace(
                vectors=centre(sentences.vectors, means.index_select(0, batch.sentence_inputs))
            )
        found = {"prior": sentences.vectors}
        if self.context is not None:
            found["context"], attentions.context = self.context(sentences, batch.document_lengths)
            attentions.context_model, attentions.places = self.context, sentences.order.argsort()
        if self.title is not None:
            opening, has_title = starts(batch.document_lengths), batch.title_lengths > 0
            title_first = torch.where(has_title, len(batch.input_ids) + starts(batch.title_lengths), first[opening])
            lengths = torch.where(has_title, batch.title_lengths, batch.sentence_lengths[opening])
            titles = prior.bigrams(halves, rows, title_first, lengths)
            found["title"], attentions.title = self.title(sentences.vectors, batch.document_lengths, titles)
        if self.query is not None and len(batch.query_lengths):
            query_first = len(batch.input_ids) + len(batch.title_ids) + starts(batch.query_lengths)
            queries = prior(halves, rows, query_first, batch.query_lengths).vectors
            if means is not None:
                queries = centre(queries, means.repeat_interleave(batch.query_counts, 0))
            found["query"], attentions.query = self.query(
                sentences.vectors, batch.input_lengths, queries, batch.query_counts
            )
        elif self.query is not None:
            found["query"] = torch.zeros_like(sentences.vectors[:, :1])
        return found

    def _diagnose(self, batch: TensorBatch, inputs: Mapping[str, Tensor]) -> dict[str, Tensor]:
        arrays = to_arrays(inputs)
        scores, features, attentions = self.score(arrays)
        if not features:
            return {}
        signs = {"saturation": saturation(self._layers(features)[0]), **entropies(attentions)}
        if "prior" in features:
            signs["sentence_cosine"] = mean_cosine(features["prior"], batch)
        if self.config.use_query and len(batch.query_lengths) and len(batch.input_lengths) > 1:
            signs["query_dependence"] = change(scores, self.score(with_next_query(arrays))[0], batch)
        return signs

    def _init_weights(self, module: nn.Module) -> None:
        super()._init_weights(module)
        if self.matches is not None and module is self.matches.weigh:
            init.zeros_(module.weight)  # every word counts alike
        for weight, aim in self._identities(module) if self.config.identity_start else ():
            init.copy_(weight, aim.to(weight) + _NOISE_SHARE * weight)

    def _identities(self, module: nn.Module) -> list[tuple[Any, Tensor]]:
        """Where its matrices start, so that GloVe makes like texts score alike from the first step."""
        eye = torch.eye(self.config.embedding_size)
        if isinstance(module, TSRSum | QSRSum):
            return [(module.bilinear, eye)]
        if isinstance(module, nn.LSTM):  # the third of its four gates feeds the cell
            nothing = torch.zeros_like(eye)
            into_cell = torch.cat([nothing, nothing, eye, nothing])
            return [(module.weight_ih_l0, into_cell), (module.weight_hh_l0, torch.zeros(()))]
        if self.prior is not None and module is self.prior.filter:
            return [(module.weight, _WORD_SHARE * eye.repeat(1, 2))]
        return [(module.weight, torch.zeros(()))] if module is self.mlp[-1] else []

    def _gains(self, sources: list[Source], options: Options) -> Iterator[Gains]:
        scores, _, attentions = self.score(encode(self.vocabulary, sources))
        values, offset = array(scores), 0
        for source in sources:
            yield _ExplainedGains(
                source, values[offset : offset + len(source.sentences)], self.config, attentions, offset
            )
            offset += len(source.sentences)

    def learn_length(self, samples: list[LengthSample]) -> None:
        for name, is_cluster in (("num_sentences", False), ("num_cluster_sentences", True)):
            if own := [sample for sample in samples if (len(sample.source.documents) > 1) == is_cluster]:
                setattr(self.config, name, usual_sentences(own))

    def targets(self) -> Targets:
        return RougeTargets(self.config.length_exponent)


class _ExplainedGains(NoveltyGains):
    def __init__(self, source: Source, scores: np.ndarray, config: SRSumConfig, attentions: Attentions, offset: int):
        super().__init__(source, scores, config.novelty)
        self.count = config.num_cluster_sentences if len(source.documents) > 1 else config.num_sentences
        self.attentions, self.offset = attentions, offset

    def explain(self, sentence: int) -> Explanation:
        return self.attentions.explain(self, self.offset, sentence)
