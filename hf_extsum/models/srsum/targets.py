"""SRSum's training targets."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from ...rouge.oracle import BigramMatches
from ...text.source import Source
from ..batch import Example


@dataclass(frozen=True)
class RougeTargets:
    """`labels` [sentences] is each sentence's ROUGE-2 (Equation 1), scaled so that the input's best is 1."""

    columns: ClassVar[dict[str, str]] = {"labels": "float32"}

    length_exponent: float = 0.0

    def __call__(self, source: Source, references: list[str]) -> Example | None:
        matches = BigramMatches([sentence.text for sentence in source.sentences], references)
        values = matches.new_hits([]) / matches.sizes.clip(1) ** self.length_exponent
        return {"labels": (values / values.max()).astype(np.float32)} if values.any() else None
