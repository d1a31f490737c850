"""TSRSum (Section 3.5): how close a sentence is to its document's title."""

import torch
from torch import Tensor, nn

from .attention import attend_by_owner
from .configuration_srsum import SRSumConfig
from .prior import Bigrams


class TSRSum(nn.Module):
    """f = h(T)' W h(S_t), where S_t's attention pools the title's bigrams into h(T) (Equations 15 to 17)."""

    def __init__(self, config: SRSumConfig) -> None:
        super().__init__()
        self.config = config
        self.bilinear = nn.Parameter(torch.empty(config.embedding_size, config.embedding_size))

    def forward(self, sentences: Tensor, document_lengths: Tensor, titles: Bigrams) -> tuple[Tensor, Tensor | None]:
        """[sentences, 1], and the attention [sentences, title bigrams]."""
        if self.config.title_attention:
            pooled, weights = attend_by_owner(sentences, document_lengths, *titles, self.config.attention_scale)
        else:
            pooled, weights = titles.vectors.amax(1).repeat_interleave(document_lengths, 0), None
        return (pooled @ self.bilinear * sentences).sum(1, keepdim=True), weights
