"""A bidirectional GRU over many sequences without padding."""

import torch
from torch import Tensor, nn

from .batch import positions, starts
from .numerics import tanh, working_dtype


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
        order, items, sizes = _by_step(first, lengths)
        states = self._run(table, rows[items], sizes, every_step=False)
        empty = table.new_zeros(2, len(lengths) - sum(sizes[:1]), self.hidden_size)
        return torch.cat([*reversed(states), empty], 1).transpose(0, 1).flatten(1)[order.argsort()]

    def forward(self, inputs: Tensor, lengths: Tensor) -> Tensor:
        """[items, input] to [items, 2 * hidden], for sequences that lie end to end."""
        _, items, sizes = _by_step(starts(lengths), lengths)
        empty = inputs.new_zeros(2, 0, self.hidden_size)
        states = torch.cat([*self._run(inputs, items, sizes, every_step=True), empty], 1)
        return torch.cat([state[place.argsort()] for state, place in zip(states, items, strict=True)], 1)

    def _run(self, table: Tensor, rows: Tensor, sizes: list[int], *, every_step: bool) -> list[Tensor]:
        """For each step, the [2, sequences, hidden] states of all sequences, or of those that end there."""
        if not sizes:
            return []
        dtype = working_dtype(table)
        input_weight, hidden_weight = (torch.stack([*w]).to(dtype) for w in (self.input_weights, self.hidden_weights))
        input_bias, hidden_bias = (bias.view(2, 1, -1).to(dtype) for bias in (self.input_bias, self.hidden_bias))
        inputs = nn.functional.embedding(rows, table).to(dtype)
        parts = [2 * self.hidden_size, self.hidden_size]

        state, outputs = inputs.new_zeros(2, sizes[0], self.hidden_size), []
        for step, going_on in zip(inputs.split(sizes, 1), [*sizes[1:], 0], strict=True):
            input_gates, input_new = torch.baddbmm(input_bias, step, input_weight).split(parts, 2)
            hidden_gates, hidden_new = torch.baddbmm(hidden_bias, state, hidden_weight).split(parts, 2)
            reset, update = (input_gates + hidden_gates).sigmoid_().chunk(2, 2)
            whole = torch.lerp(tanh(torch.addcmul(input_new, reset, hidden_new)), state, update)
            state, ended = whole.split([going_on, whole.shape[1] - going_on], 1)
            outputs.append(whole if every_step else ended)
        return outputs


def _by_step(first: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor, list[int]]:
    """The sequences from the longest down; the [2, items] that the directions read, step by step; each step's count."""
    lengths, order = lengths.sort(descending=True, stable=True)
    sizes = len(lengths) - lengths.bincount().cumsum(0)[:-1]
    step, sequence = torch.repeat_interleave(sizes), positions(sizes)
    first = first[order][sequence]
    return order, torch.stack([first + step, first + lengths[sequence] - 1 - step]), sizes.tolist()
