"""Small tensor helpers that the networks share."""

from itertools import chain
from weakref import WeakKeyDictionary, proxy

import numpy as np
import torch
from torch import Tensor, nn


class _Views:
    """A network's weights as arrays, and all that must stay as it is for those to be its weights."""

    def __init__(self, network: nn.Module, prefix: str) -> None:
        self.arrays = {prefix + name: weight.numpy(force=True) for name, weight in network.named_parameters()}
        self.weights = list(network.parameters())
        self.addresses = list(map(Tensor.data_ptr, self.weights))
        self.links = [
            (proxy(module), name, part)  # a proxy, or the network would never be freed
            for module in network.modules()
            for name, part in chain(module.named_children(), module.named_parameters(recurse=False))
        ]

    def are_current(self) -> bool:
        """A third of the work of listing the weights again. Plain `getattr` would first fail to find each part."""
        try:
            is_whole = all(module.__getattr__(name) is part for module, name, part in self.links)
        except AttributeError:
            return False
        return is_whole and self.addresses == list(map(Tensor.data_ptr, self.weights))


_VIEWS: WeakKeyDictionary[nn.Module, _Views] = WeakKeyDictionary()


def live_weights(network: nn.Module, prefix: str) -> dict[str, np.ndarray]:
    """Views of the weights, which follow any change in place. They are made anew when one is moved or replaced."""
    if (views := _VIEWS.get(network)) is None or not views.are_current():
        views = _VIEWS[network] = _Views(network, prefix)
    return views.arrays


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
