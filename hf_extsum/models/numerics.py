"""Small tensor helpers that the networks share."""

import torch
from torch import Tensor, nn


def tanh(x: Tensor) -> Tensor:
    """On CPUs, torch's sigmoid is several times faster than its tanh."""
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


class RowLinear(nn.Linear):
    """A linear layer over a number of rows that differs in every batch.

    In bfloat16 on a CPU, each new shape compiles a kernel, which takes longer than the product. Rounding the rows
    up to a few sizes lets the kernels be reused.
    """

    def forward(self, input: Tensor) -> Tensor:
        if not torch.is_autocast_enabled("cpu"):
            return super().forward(input)
        step = 1 << max(len(input).bit_length() - 4, 0)
        spare = input.new_zeros(-len(input) % step, input.shape[1])
        return super().forward(torch.cat([input, spare])).split([len(input), len(spare)])[0]
