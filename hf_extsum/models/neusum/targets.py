"""NeuSum's training targets, and the gains that follow from them for any history."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import torch
from torch import Tensor

from ...rouge.oracle import BigramMatches, WordMatches
from ...text.source import Source
from ..batch import IGNORED, Example, TensorBatch


@dataclass(frozen=True)
class OracleTargets:
    """`labels` [steps] is the oracle's sentences in order, and `gains` [sentences * steps] the ROUGE-2 F1 that each
    sentence would add at each step along them. `word_matches` and `bigram_matches` are for `Rouge`.

    Given `steps`, the oracle is greedy and takes that many sentences, as the model must.
    """

    columns: ClassVar[dict[str, str]] = {
        "labels": "int64",
        "gains": "float32",
        "word_matches": "int32",
        "bigram_matches": "int32",
    }

    max_oracle_sentences: int
    steps: int | None = None

    def __call__(self, source: Source, references: list[str]) -> Example | None:
        texts = [sentence.text for sentence in source.sentences]
        matches, most = BigramMatches(texts, references), self.max_oracle_sentences
        if not matches.counts.any():
            return None
        oracle = matches.greedy(min(self.steps, most)) if self.steps else matches.best_set(most)
        gains = np.zeros((len(texts), most), dtype=np.float32)
        for step in range(len(oracle)):
            gains[:, step] = matches.f1_gains(oracle[:step])
        return {
            "labels": np.array(oracle),
            "gains": gains.ravel(),
            "word_matches": _flatten(WordMatches(texts, references)),
            "bigram_matches": _flatten(matches),
        }


def _flatten(matches: BigramMatches) -> np.ndarray:
    """A row for the references, then one for each sentence: its size, and its count of each gram that can match."""
    counts = np.vstack([matches.wanted, matches.counts])[:, matches.counts.any(0)]
    return np.column_stack([[matches.total, *matches.sizes], counts]).astype(np.int32).ravel()


class Rouge:
    """ROUGE-1 or ROUGE-2 F1 for a whole batch, from its `word_matches` or `bigram_matches`."""

    def __init__(self, matches: Tensor, batch: TensorBatch) -> None:
        rows = batch.input_lengths[:, None, None] + 1
        widths = (matches != IGNORED).sum(1)[:, None, None] // rows
        row, column = (torch.arange(int(size.max()), device=matches.device) for size in (rows, widths))
        is_filled = (row[:, None] < rows) & (column < widths)
        table = matches.new_zeros(is_filled.shape).masked_scatter(is_filled, matches[matches != IGNORED]).float()
        self.total, self.wanted = table[:, :1, 0], table[:, :1, 1:]
        self.sizes, self.counts = table[:, 1:, 0], table[:, 1:, 1:]

    def with_each(self, selected: Tensor) -> Tensor:
        """[inputs, sentences] r(selected + S_i), for a mask of the same shape."""
        held = (self.counts * selected[..., None]).sum(1, keepdim=True)
        size = (self.sizes * selected).sum(1, keepdim=True) + self.sizes + self.total
        return 2 * torch.minimum(held + self.counts, self.wanted).sum(2) / size
