"""NeuSum's training targets."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from ...rouge.oracle import BigramMatches
from ...text.source import Source
from ..batch import Example


@dataclass(frozen=True)
class OracleTargets:
    """`labels` [steps] is the oracle's sentences in order. `gains` [sentences * steps] is, for each sentence, the
    ROUGE-2 F1 that it would add at each step along that order."""

    columns: ClassVar[dict[str, str]] = {"labels": "int64", "gains": "float32"}

    max_oracle_sentences: int

    def __call__(self, source: Source, references: list[str]) -> Example | None:
        matches = BigramMatches([sentence.text for sentence in source.sentences], references)
        if not (oracle := matches.best_set(self.max_oracle_sentences)):
            return None
        gains = np.zeros((len(source.sentences), self.max_oracle_sentences), dtype=np.float32)
        for step in range(len(oracle)):
            gains[:, step] = matches.f1_gains(oracle[:step])
        return {"labels": np.array(oracle), "gains": gains.ravel()}
