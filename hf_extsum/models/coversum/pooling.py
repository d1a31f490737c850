"""Moves vectors between items and their groups."""

from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import embedding_bag


class Pool:
    """Summing and spreading are each other's gradients. Saying so halves training time: torch's own scatter, which
    it would use for both, is several times slower on a CPU than `embedding_bag`."""

    def __init__(self, of: np.ndarray, sizes: np.ndarray, order: np.ndarray | None, like: Tensor) -> None:
        """`order` lists the items group by group; None if they already lie so."""
        order = np.arange(len(of)) if order is None else order
        indices = (of, order, sizes.cumsum() - sizes)
        self.of, self.order, self.offsets = (torch.as_tensor(values, device=like.device) for values in indices)
        self.shares = like.new_tensor(1 / sizes.clip(1))[:, None]

    def mean(self, items: Tensor) -> Tensor:
        """[items, width] to [groups, width]."""
        return _Move.apply(items, self, True) * self.shares

    def spread(self, groups: Tensor) -> Tensor:
        """[groups, width] to [items, width]."""
        return _Move.apply(groups, self, False)

    def move(self, vectors: Tensor, to_groups: bool) -> Tensor:
        if to_groups:
            return embedding_bag(self.order, vectors.detach().contiguous(), self.offsets, mode="sum")
        return vectors.index_select(0, self.of)


class _Move(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, vectors: Tensor, pool: Pool, to_groups: bool) -> Tensor:
        context.pool, context.to_groups = pool, to_groups
        return pool.move(vectors, to_groups)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None, None]:
        return context.pool.move(gradient, not context.to_groups), None, None
