"""Which tokens of an input are the same word: what frequency and overlap features are counted from."""

from typing import NamedTuple

import numpy as np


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
    """`np.unique` with all its returns, for keys of 0 or more. Each group's items keep their order."""
    count, bits = len(keys), len(keys).bit_length()
    if not count or keys.max() >> 63 - bits:
        order = keys.argsort(kind="stable")
        ordered = keys[order]
    else:  # sorting keys with their places in the low bits is several times faster
        packed = np.left_shift(keys, bits, dtype=np.int64) | np.arange(count)
        packed.sort()
        ordered, order = packed >> bits, packed & (1 << bits) - 1
    is_bound = np.empty(count + 1, dtype=bool)
    is_bound[0] = is_bound[-1] = True
    np.not_equal(ordered[1:], ordered[:-1], out=is_bound[1:-1])
    [bounds] = is_bound.nonzero()
    firsts, sizes = bounds[:-1], bounds[1:] - bounds[:-1]
    of = np.empty(count, dtype=np.int64)
    of[order] = is_bound[:-1].cumsum() - 1
    return Groups(of, order[firsts], sizes, ordered[firsts], order)


def pair(high: np.ndarray, low: np.ndarray) -> np.ndarray:
    """One key from two numbers below 2**31."""
    return high.astype(np.int64) << 32 | low


def owners(lengths: np.ndarray) -> np.ndarray:
    """Each item's run: [2, 3] gives [0, 0, 1, 1, 1]."""
    return np.arange(len(lengths)).repeat(lengths)


def starts(lengths: np.ndarray) -> np.ndarray:
    """Where each run begins: [2, 3, 1] gives [0, 2, 5]."""
    return lengths.cumsum() - lengths


def positions(lengths: np.ndarray) -> np.ndarray:
    """Each item's place in its run: [2, 3] gives [0, 1, 0, 1, 2]."""
    return np.arange(lengths.sum()) - starts(lengths).repeat(lengths)


def sigmoid(logits: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(0.5 * logits)  # which cannot overflow
