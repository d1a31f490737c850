"""Signs that SRSum's relations have collapsed: equal sentence vectors, flat attention, a query that changes nothing."""

import numpy as np
import torch
from torch import Tensor

from ...text.batch import Batch
from ..batch import TensorBatch, segment_sum
from .attention import inverse_norm
from .explanation import Attentions
from .scaling import standardize


def entropies(attentions: Attentions) -> dict[str, Tensor]:
    """Each attention's mean entropy over that of equal weights, which score 1, wherever it has a choice."""
    context = attentions.context
    kinds = {
        "word": context.word_weights if context else [],
        "sentence": [context.sentence_weights] if context else [],
        "title": [] if attentions.title is None else [attentions.title],
        "query": [] if attentions.query is None else [attentions.query],
    }
    found = {name: torch.cat(list(map(_evenness, parts))) for name, parts in kinds.items() if parts}
    return {f"{name}_entropy": values.mean() for name, values in found.items() if len(values)}


def _evenness(weights: Tensor) -> Tensor:
    choices = (weights > 0).sum(-1)
    return (torch.special.entr(weights.float()).sum(-1) / choices.log())[choices > 1]


def mean_cosine(vectors: Tensor, batch: TensorBatch) -> Tensor:
    """Between two different sentences of one input."""
    units, lengths = (vectors * inverse_norm(vectors)[:, None]).float(), batch.input_lengths
    total = segment_sum(units, batch.sentence_inputs, len(lengths)).square().sum() - units.square().sum()
    return total / (lengths * (lengths - 1)).sum().clamp(min=1)


def change(scores: Tensor, others: Tensor, batch: TensorBatch) -> Tensor:
    """1 minus the correlation of two scorings within each input: 0 if they agree."""
    both = standardize(torch.stack([scores, others], 1).float(), batch.sentence_inputs, batch.input_lengths)
    return both.diff().square().mean() / 2


def with_next_query(batch: Batch) -> Batch:
    """Each input gets the query of the one after it."""
    sentences = batch.query_counts[0]
    tokens = batch.query_lengths[:sentences].sum()
    shifts = dict.fromkeys(("query_ids", "query_stem_ids", "query_shapes", "query_prefix_ids"), tokens)
    shifts |= {"query_lengths": sentences, "query_counts": 1}
    return batch._replace(**{name: np.roll(getattr(batch, name), -shift) for name, shift in shifts.items()})
