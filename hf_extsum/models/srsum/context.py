"""CSRSum (Section 3.4): how well a sentence sums up the sentences before and after it."""

from collections.abc import Iterator
from typing import NamedTuple

import torch
from torch import Tensor, nn

from ..batch import positions
from .attention import attend, cosine
from .configuration_srsum import SRSumConfig
from .prior import Sentences

_BLOCK = 256  # sentences whose contexts are read at once, which keeps a book's memory small


class ContextAttention(NamedTuple):
    """The weights of Equations 12 and 14. Side 0 precedes a sentence and side 1 follows it."""

    neighbours: Tensor  # [sentences, side, window] in reading order, then -1
    sentence_weights: Tensor  # [sentences, side, window]
    word_weights: list[Tensor]  # for each chunk of `Sentences`: [context sentences, readers, bigrams]


class CSRSum(nn.Module):
    """Contexts stop at a document's borders; an empty one scores 0. Both sides share the LSTM."""

    def __init__(self, config: SRSumConfig) -> None:
        super().__init__()
        self.config = config
        self.lstm = nn.LSTM(config.embedding_size, config.embedding_size, batch_first=True)

    def reader_slot(self, reader: Tensor, neighbour: Tensor) -> Tensor:
        """Where `reader` stands among the sentences that have `neighbour` in their context."""
        return reader - neighbour + self.config.context_after - (reader > neighbour).long()

    def forward(self, sentences: Sentences, document_lengths: Tensor) -> tuple[Tensor, ContextAttention]:
        """[sentences, 2] f_pc and f_fc (Equations 8 and 9)."""
        own, config = sentences.vectors, self.config
        number = torch.arange(len(own), device=own.device)
        before = positions(document_lengths)
        after = (document_lengths.repeat_interleave(document_lengths) - 1 - before).clamp(max=config.context_after)
        before = before.clamp(max=config.context_before)
        window = torch.arange(max(config.context_before, config.context_after), device=own.device)
        mask = window < torch.stack([before, after], 1)[..., None]
        neighbours = (torch.stack([number - before, number + 1], 1)[..., None] + window) * mask

        word_weights: list[Tensor] = []
        table, rows = own, neighbours
        if config.word_attention:
            pooled = torch.cat(list(self._pool_for_readers(sentences, word_weights)))
            slots = self.reader_slot(number[:, None, None], neighbours) * mask
            table, rows = pooled.flatten(0, 1), sentences.order.argsort()[neighbours] * pooled.shape[1] + slots
        blocks = zip(*(values.split(_BLOCK) for values in (own, rows, mask)), strict=True)
        cosines, weights = zip(*(self._read(table, *block) for block in blocks), strict=True)
        return torch.cat(cosines), ContextAttention(neighbours.masked_fill(~mask, -1), torch.cat(weights), word_weights)

    def _read(self, table: Tensor, own: Tensor, rows: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        """Some sentences' two cosines and their attention, where `rows` of `table` are their contexts."""
        # A short context is followed by filler, which the LSTM reads too late to matter and the mask then hides.
        states = self.lstm(nn.functional.embedding(rows.flatten(0, 1), table))[0]
        readers = own.repeat_interleave(2, 0)[:, None]
        scale = self.config.attention_scale * self.config.sentence_attention
        contexts, weights = attend(readers, states, mask.flatten(0, 1), scale)
        return cosine(readers, contexts).view(-1, 2), weights.view(mask.shape)

    def _pool_for_readers(self, sentences: Sentences, all_weights: list[Tensor]) -> Iterator[Tensor]:
        """v(S) of Equation 13 for each chunk, [sentences, readers, width]: one product serves all the readers."""
        offsets = [*range(-self.config.context_after, 0), *range(1, self.config.context_before + 1)]
        readers = (sentences.order[:, None] + sentences.order.new_tensor(offsets)).clamp(0, len(sentences.order) - 1)
        for own, chunk in zip(readers.split([len(c.mask) for c in sentences.chunks]), sentences.chunks, strict=True):
            pooled, weights = attend(
                nn.functional.embedding(own, sentences.vectors), *chunk, self.config.attention_scale
            )
            all_weights.append(weights)
            yield pooled
