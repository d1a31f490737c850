"""QSRSum (Section 3.6): how well a sentence answers the query."""

import torch
from torch import Tensor, nn

from ..batch import starts
from .attention import attend_by_owner
from .configuration_srsum import SRSumConfig


class QSRSum(nn.Module):
    """f = h(Q)' W h(S_t), where S_t's attention pools the query's sentences into h(Q) (Equations 18 to 20)."""

    def __init__(self, config: SRSumConfig) -> None:
        super().__init__()
        self.config = config
        self.bilinear = nn.Parameter(torch.empty(config.embedding_size, config.embedding_size))

    def forward(
        self, sentences: Tensor, input_lengths: Tensor, queries: Tensor, counts: Tensor
    ) -> tuple[Tensor, Tensor]:
        """[sentences, 1], which is 0 without a query, and the attention [sentences, query sentences]."""
        places = torch.arange(int(counts.max()), device=counts.device)
        mask = places < counts[:, None]
        items = queries[(starts(counts)[:, None] + places) * mask]
        scale = self.config.attention_scale * self.config.query_attention
        pooled, weights = attend_by_owner(sentences, input_lengths, items, mask, scale)
        return (pooled @ self.bilinear * sentences).sum(1, keepdim=True), weights
