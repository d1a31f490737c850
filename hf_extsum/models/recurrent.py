"""A bidirectional GRU over many sequences without padding."""

from collections.abc import Callable, Iterator

import torch
from torch import Tensor, nn
from torch.nn.functional import conv2d, embedding

from .batch import positions, starts
from .numerics import tanh, working_dtype

# Sequences that run at once: enough for fast matrix products, few enough to stay in the cache.
_CHUNK = 512
_ROUNDING = 64


class BiGRU(nn.Module):
    """The equations and gate order of `nn.GRU`, with both directions in one matrix product a step.

    On a CPU, `nn.GRU` spends most of a backward pass over packed sequences on copying gradients.
    """

    def __init__(self, input_size: int, hidden_size: int) -> None:
        super().__init__()
        self.hidden_size = hidden_size
        self.input_weights = nn.ParameterList(torch.empty(input_size, 3 * hidden_size) for _ in range(2))
        self.hidden_weights = nn.ParameterList(torch.empty(hidden_size, 3 * hidden_size) for _ in range(2))
        self.input_bias = nn.Parameter(torch.empty(6 * hidden_size))
        self.hidden_bias = nn.Parameter(torch.empty(6 * hidden_size))

    def last_states(self, table: Tensor, rows: Tensor, first: Tensor, lengths: Tensor) -> Tensor:
        """[sequences, 2 * hidden] The last forward and backward states, zero for an empty sequence.

        Sequence i is `table[rows[first[i] : first[i] + lengths[i]]]`.
        """
        lengths, order = lengths.sort(descending=True, stable=True)
        project, states = self._projector(table), []
        for chunk in zip(first[order].split(_CHUNK), lengths.split(_CHUNK), strict=True):
            items, sizes = _by_step(*chunk)
            ended = self._run(project(rows[items], sizes), sizes, every_step=False)
            states += [*reversed(ended), table.new_zeros(2, len(chunk[0]) - sum(sizes[:1]), self.hidden_size)]
        return torch.cat(states, 1).transpose(0, 1).flatten(1).index_select(0, order.argsort())

    def forward(self, inputs: Tensor, lengths: Tensor) -> Tensor:
        """[items, input] to [items, 2 * hidden], for sequences that lie end to end."""
        ordered, order = lengths.sort(descending=True, stable=True)
        items, sizes = _by_step(starts(lengths)[order], ordered)
        steps = self._run(self._projector(inputs)(items, sizes), sizes, every_step=True)
        states = torch.cat([*steps, inputs.new_zeros(2, 0, self.hidden_size)], 1)
        return torch.cat([state[place.argsort()] for state, place in zip(states, items, strict=True)], 1)

    def _projector(self, table: Tensor) -> Callable[[Tensor, list[int]], Iterator[Tensor]]:
        """Turns the [2, items] rows of `table` into each step's [2, sequences, 3 * hidden] share of the gates."""
        dtype = working_dtype(table)
        weight, bias = torch.stack([*self.input_weights]).to(dtype), self.input_bias.view(2, 1, -1).to(dtype)
        if torch.is_grad_enabled():
            return lambda rows, sizes: (
                torch.baddbmm(bias, step, weight) for step in embedding(rows, table).to(dtype).split(sizes, 1)
            )
        # Each distinct word is multiplied once. Training cannot do that: every step would have a table of gradients.
        folded = torch.baddbmm(bias, table.to(dtype).expand(2, -1, -1), weight).flatten(0, 1)
        offsets = torch.tensor([[0], [len(table)]], device=table.device)
        return lambda rows, sizes: (embedding(step, folded) for step in (rows + offsets).split(sizes, 1))

    def _run(self, steps: Iterator[Tensor], sizes: list[int], *, every_step: bool) -> list[Tensor]:
        """For each step, the [2, sequences, hidden] states of all sequences, or of those that end there."""
        if not sizes:
            return []
        dtype = working_dtype(self.hidden_bias)
        weight, bias = torch.stack([*self.hidden_weights]).to(dtype), self.hidden_bias.view(2, 1, -1).to(dtype)
        parts = [2 * self.hidden_size, self.hidden_size]
        is_plain = torch.is_grad_enabled() or sizes[0] < 2 * _ROUNDING
        kernel = None if is_plain else weight.mT.flatten(0, 1)[..., None, None]

        def project(state: Tensor) -> Tensor:
            if kernel is None or (rows := state.shape[1]) < 2 * _ROUNDING:
                return torch.bmm(state, weight).add_(bias)
            # As a convolution, the product gets oneDNN's faster kernels, which pay off for the shapes that recur.
            image = state.new_zeros(rows + -rows % _ROUNDING, 2, self.hidden_size)
            image[:rows] = state.transpose(0, 1)
            image = conv2d(image.view(1, 1, len(image), -1).permute(0, 3, 1, 2), kernel, bias.flatten(), groups=2)
            return image.permute(0, 2, 3, 1).reshape(-1, 2, 3 * self.hidden_size)[:rows].transpose(0, 1)

        state, outputs = bias.new_zeros(2, sizes[0], self.hidden_size), []
        for step, going_on in zip(steps, [*sizes[1:], 0], strict=True):
            input_gates, input_new = step.split(parts, 2)
            hidden_gates, hidden_new = project(state).split(parts, 2)
            reset, update = (input_gates + hidden_gates).sigmoid_().chunk(2, 2)
            whole = torch.lerp(tanh(torch.addcmul(input_new, reset, hidden_new)), state, update)
            state, ended = whole.split([going_on, whole.shape[1] - going_on], 1)
            outputs.append(whole if every_step else ended)
        return outputs


def _by_step(first: Tensor, lengths: Tensor) -> tuple[Tensor, list[int]]:
    """For sequences from the longest down: the [2, items] that the directions read, by step, and each step's count."""
    sizes = len(lengths) - lengths.bincount().cumsum(0)[:-1]
    step, sequence = torch.repeat_interleave(sizes), positions(sizes)
    return torch.stack([first[sequence] + step, (first + lengths - 1)[sequence] - step]), sizes.tolist()
