"""Moves vectors between items and their groups."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch import Tensor

from ..numerics import BLOCK, by_blocks, rounded


def padded_rows(count: int) -> int:
    """The rows of a tensor that holds `count` items: at least one is spare, and few sizes occur."""
    return rounded(count + 1)


class Pool:
    """Items and groups both have `padded_rows`. Spare items belong to a spare group, whose mean is zero.

    Averaging and spreading are nearly each other's gradients. Saying so halves training time: torch's own scatter,
    which it would use for both, is several times slower on a CPU than `embedding_bag`.
    """

    def __init__(self, of: np.ndarray, sizes: np.ndarray, order: np.ndarray | None, like: Tensor) -> None:
        """`order` lists the items group by group; None if they already lie so."""
        items, groups = len(of), len(sizes)
        all_of, offsets = np.full(padded_rows(items), groups), np.full(padded_rows(groups), items)
        shares = np.ones((len(offsets), 1), dtype=np.float32)
        all_of[:items], offsets[:groups], shares[:groups, 0] = of, sizes.cumsum() - sizes, 1 / np.maximum(sizes, 1)
        arrays = all_of, np.arange(items) if order is None else order, offsets, shares
        self.of, self.order, self.offsets, self.shares = (on_device(values, like) for values in arrays)

    def mean(self, items: Tensor) -> Tensor:
        """[items, width] to [groups, width]."""
        if items.requires_grad:
            return _Move.apply(items, self, True) * self.shares
        return self.move(items, True).mul_(self.shares)

    def map_means(self, function: Callable[..., Tensor], items: Tensor, *tables: Tensor) -> Tensor:
        """`function(self.mean(items), *tables)`, without ever holding all of a book's means."""
        if len(self.shares) <= BLOCK or torch.is_grad_enabled():
            return function(self.mean(items), *tables)

        def on_block(offsets: Tensor, ends: Tensor, shares: Tensor, *own: Tensor) -> Tensor:
            sums = torch.embedding_bag(items, self.order[offsets[0] : ends[-1]], offsets - offsets[0])[0]
            return function(sums.mul_(shares), *own)

        ends = torch.cat([self.offsets[1:], self.offsets[-1:]])  # the last group is spare
        return by_blocks(on_block, self.offsets, ends, self.shares, *tables)

    def spread(self, groups: Tensor, of: Tensor | None = None) -> Tensor:
        """[groups, width] to [items, width], or to the block of items whose part of `self.of` is given."""
        if groups.requires_grad:
            return _Move.apply(groups, self, False)
        return groups.index_select(0, self.of if of is None else of)

    def add(self, groups: Tensor, items: Tensor) -> Tensor:
        """Each item plus its group's vector. It may overwrite `items`."""
        return by_blocks(lambda of, block: self.spread(groups, of).add_(block), self.of, items, out=items)

    def move(self, vectors: Tensor, to_groups: bool) -> Tensor:
        if to_groups:
            return torch.embedding_bag(vectors.detach().contiguous(), self.order, self.offsets)[0]
        return vectors.index_select(0, self.of)


def on_device(values: np.ndarray, like: Tensor) -> Tensor:
    """On `like`'s device and, unless they are whole numbers, of its type."""
    tensor = torch.from_numpy(values)
    if values.dtype.kind == "f":
        return tensor if like.is_cpu and tensor.dtype == like.dtype else tensor.to(like)
    return tensor if like.is_cpu else tensor.to(like.device)


class _Move(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, vectors: Tensor, pool: Pool, to_groups: bool) -> Tensor:
        context.pool, context.to_groups = pool, to_groups
        return pool.move(vectors, to_groups)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None, None]:
        return context.pool.move(gradient, not context.to_groups), None, None
