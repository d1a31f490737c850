"""Puts each input's values on one scale, be it a cluster or an article."""

from torch import Tensor

from ..batch import segment_sum


def input_means(values: Tensor, inputs: Tensor, lengths: Tensor) -> Tensor:
    """[inputs, width] of [sentences, width]. A book's sums need single precision at least."""
    return segment_sum(values, inputs, len(lengths)) / lengths.clamp(min=1)[:, None]


def standardize(features: Tensor, inputs: Tensor, lengths: Tensor) -> Tensor:
    """Mean 0 and variance 1 within each input."""
    centred = features - input_means(features, inputs, lengths).index_select(0, inputs)
    return centred * (input_means(centred.square(), inputs, lengths) + 1e-8).rsqrt().index_select(0, inputs)


def centre(vectors: Tensor, means: Tensor) -> Tensor:
    """Takes out what all of an input's pooled vectors share, and then what a longer sentence adds to every maximum."""
    own = vectors - means.to(vectors.dtype)
    return own - own.mean(1, keepdim=True)
