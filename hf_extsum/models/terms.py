"""Which tokens of an input are the same word: what frequency and overlap features are counted from."""

from typing import NamedTuple

import numpy as np
from torch import Tensor


class Groups(NamedTuple):
    """Items with equal keys, numbered in the order of the keys."""

    of: np.ndarray  # [items] each item's group
    first: np.ndarray  # [groups] each group's first item
    sizes: np.ndarray  # [groups]
    keys: np.ndarray  # [groups]
    order: np.ndarray  # [items] the items, group by group

    def find(self, keys: np.ndarray) -> np.ndarray:
        """The group of each key, or -1."""
        places = self.keys.searchsorted(keys)
        return np.where(self.keys.take(places, mode="clip") == keys, places, -1)


def group(keys: np.ndarray) -> Groups:
    """`np.unique` with all its returns, but on numpy's much faster unstable sort."""
    order = keys.argsort()
    ordered = keys[order]
    is_new = np.ones(len(keys), dtype=bool)
    is_new[1:] = ordered[1:] != ordered[:-1]
    of = np.empty(len(keys), dtype=np.int64)
    of[order] = is_new.cumsum() - 1
    bounds = np.flatnonzero(is_new)
    return Groups(of, np.minimum.reduceat(order, bounds), np.bincount(of), ordered[bounds], order)


def pair(high: np.ndarray, low: np.ndarray) -> np.ndarray:
    """One key from two numbers below 2**31."""
    return high.astype(np.int64) << 32 | low


def owners(lengths: np.ndarray) -> np.ndarray:
    """Each item's run: [2, 3] gives [0, 0, 1, 1, 1]."""
    return np.repeat(np.arange(len(lengths)), lengths)


def array(tensor: Tensor) -> np.ndarray:
    return tensor.detach().cpu().numpy()
