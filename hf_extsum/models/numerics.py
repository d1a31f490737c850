"""Small tensor helpers that the networks share."""

import os
from collections.abc import Callable, Iterator
from functools import cache
from itertools import chain

import torch
from torch import Tensor, nn

# Rows that inference works on at once. A book's intermediate tensors would each be fresh memory, and miss the cache.
BLOCK = 16_384
_HAS_ONEDNN = torch.backends.mkldnn.is_available() and torch.backends.cpu.get_cpu_capability().startswith("AVX")
_LEAST_ONEDNN_PRODUCTS = 2_000_000


@cache
def protect_forks() -> None:
    """Once OpenMP has run, a forked child that uses it hangs, as those of `Dataset.map(num_proc=2)` would."""
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=lambda: torch.set_num_threads(1))


def tanh(x: Tensor) -> Tensor:
    """On CPUs, torch's sigmoid is several times faster than its tanh, which repays three more calls."""
    if x.numel() < 2_000:
        return x.tanh()
    share = (2 * x).sigmoid_()
    return (share.mul(2) if share.requires_grad else share.mul_(2)).sub_(1)


def distinct_ids(ids: Tensor) -> tuple[Tensor, Tensor]:
    """`ids.unique(return_inverse=True)` without its sort."""
    present = ids.bincount() > 0
    return present.nonzero()[:, 0], (present.cumsum(0) - 1).index_select(0, ids)


def working_dtype(weight: Tensor) -> torch.dtype:
    """What matrix products give, which under mixed precision is not the weights' type. Mixing the two is slow."""
    kind = weight.device.type
    return torch.get_autocast_dtype(kind) if torch.is_autocast_enabled(kind) else weight.dtype


def rounded(rows: int) -> int:
    """`rows` or a little more. oneDNN compiles a kernel for each new shape, which takes longer than running it."""
    step = 1 << min(max(rows.bit_length() - (3 if rows < 2048 else 5), 3), 10)
    return rows + -rows % step


def linear(inputs: Tensor, weight: Tensor, bias: Tensor | None, *, relu: bool = False) -> Tensor:
    """On `rounded` rows, inference takes oneDNN's matrix product, which can be twice as fast as torch's default."""
    rows = inputs.shape[0]
    if (
        rows * weight.numel() >= _LEAST_ONEDNN_PRODUCTS
        and _HAS_ONEDNN
        and torch.backends.mkldnn.enabled
        and inputs.is_cpu
        and inputs.dtype == weight.dtype == torch.float32
        and not torch.is_grad_enabled()
        and rows == rounded(rows)
    ):
        return torch.ops.mkldnn._linear_pointwise.default(inputs, weight, bias, "relu" if relu else "none", [], "")
    outputs = nn.functional.linear(inputs, weight, bias)
    return outputs.relu_() if relu else outputs


class JoinedLinear(nn.Linear):
    """A linear layer over several tensors side by side."""

    def forward(self, *parts: Tensor, relu: bool = False) -> Tensor:
        return linear(torch.cat(parts, 1) if len(parts) > 1 else parts[0], self.weight, self.bias, relu=relu)


def by_blocks(
    function: Callable[..., Tensor], *tables: Tensor, block: int = BLOCK, out: Tensor | None = None
) -> Tensor:
    """`function(*tables)`, for a function of each row alone. Long tables go a block at a time, into `out` if given."""
    if (rows := tables[0].shape[0]) <= block or torch.is_grad_enabled():
        return function(*tables)
    return join((function(*parts) for parts in zip(*(table.split(block) for table in tables), strict=True)), rows, out)


def join(blocks: Iterator[Tensor], rows: int, out: Tensor | None = None) -> Tensor:
    """`torch.cat` for blocks of `rows` rows in all. Inference holds one block at a time."""
    first = next(blocks)
    if torch.is_grad_enabled() or len(first) == rows:
        return torch.cat([first, *blocks])
    if out is None:
        out = first.new_empty(rows, *first.shape[1:])
    start = 0
    for block in chain([first], blocks):
        out[start : start + len(block)] = block
        start += len(block)
    return out
