"""The attention that all three relations use: a softmax over cosines (Equations 12, 14, 17 and 20)."""

import torch
from torch import Tensor

from ..batch import positions, starts

_BLOCK = 16


def inverse_norm(vectors: Tensor) -> Tensor:
    least = max(1e-8, torch.finfo(vectors.dtype).tiny)  # in half precision, 1e-8 is 0
    return torch.linalg.vector_norm(vectors, dim=-1).clamp(min=least).reciprocal()


def cosine(a: Tensor, b: Tensor) -> Tensor:
    return (a * b).sum(-1) * inverse_norm(a) * inverse_norm(b)


def attend(readers: Tensor, items: Tensor, mask: Tensor, scale: float) -> tuple[Tensor, Tensor]:
    """Pools each group's items once for each of its readers.

    Args:
        readers: [groups, readers, width]
        items: [groups, items, width]
        mask: [groups, items] True for real items. A group without any pools to zero.
        scale: What the cosines are multiplied by. 0 gives equal weights.

    Returns:
        The pooled vectors [groups, readers, width], and the weights [groups, readers, items].
    """
    cosines = (readers * inverse_norm(readers)[..., None]) @ items.mT * inverse_norm(items)[:, None]
    weights = (scale * cosines.float()).exp() * mask[:, None]  # cosines are bounded, so the softmax needs no shift
    totals = weights.sum(2, keepdim=True)
    weights = (weights / (totals + (totals == 0))).to(cosines.dtype)
    return weights @ items, weights


def attend_by_owner(
    readers: Tensor, counts: Tensor, items: Tensor, mask: Tensor, scale: float
) -> tuple[Tensor, Tensor]:
    """`attend` for [readers, width] that lie end to end, `counts[g]` of them reading `items[g]`.

    Readers go in blocks of one size, so that a book among short texts does not pad them all to its length.
    """
    blocks = (counts + _BLOCK - 1) // _BLOCK
    slots = (starts(blocks) * _BLOCK).repeat_interleave(counts) + positions(counts)
    owner = torch.repeat_interleave(blocks)
    padded = readers.new_zeros(len(owner) * _BLOCK, readers.shape[1]).index_copy(0, slots, readers)
    pooled, weights = attend(padded.unflatten(0, (-1, _BLOCK)), items.index_select(0, owner), mask[owner], scale)
    return pooled.flatten(0, 1).index_select(0, slots), weights.flatten(0, 1)[slots]
