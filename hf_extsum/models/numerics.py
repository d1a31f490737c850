"""Small tensor helpers that the networks share."""

from weakref import WeakKeyDictionary

import numpy as np
import torch
from torch import Tensor, nn

_VIEWS: WeakKeyDictionary[nn.Module, tuple[list[int], dict[str, np.ndarray]]] = WeakKeyDictionary()


def live_weights(network: nn.Module, prefix: str) -> dict[str, np.ndarray]:
    """Views of the weights, which follow any change in place. They are made anew when a weight has moved."""
    addresses = [weight.data_ptr() for weight in network.parameters()]
    if (found := _VIEWS.get(network)) is None or found[0] != addresses:
        views = {prefix + name: weight.numpy(force=True) for name, weight in network.named_parameters()}
        found = _VIEWS[network] = addresses, views
    return found[1]


def tanh(x: Tensor) -> Tensor:
    """On CPUs, torch's sigmoid is several times faster than its tanh, which repays three more calls."""
    if x.numel() < 2_000:
        return x.tanh()
    share = (2 * x).sigmoid_()
    return (share.mul(2) if share.requires_grad else share.mul_(2)).sub_(1)


def saturation(activations: Tensor) -> Tensor:
    """The share of a tanh's outputs beyond 0.95 either way, where its slope is under a tenth."""
    return (activations.abs() > 0.95).float().mean()


def distinct_ids(ids: Tensor) -> tuple[Tensor, Tensor]:
    """`ids.unique(return_inverse=True)` without its sort."""
    present = ids.bincount() > 0
    return present.nonzero()[:, 0], (present.cumsum(0) - 1).index_select(0, ids)


def working_dtype(weight: Tensor) -> torch.dtype:
    """What matrix products give, which under mixed precision is not the weights' type. Mixing the two is slow."""
    kind = weight.device.type
    return torch.get_autocast_dtype(kind) if torch.is_autocast_enabled(kind) else weight.dtype
