"""The SRSum paper's protocol: settings tuned on DUC 2001's training clusters, then one model for each fold."""

import json
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from hf_extsum import SRSumConfig
from hf_extsum.data.columns import Row
from hf_extsum.evaluation.protocol import model_system
from hf_extsum.models.base import ExtractiveModel

from .corpora import DEVELOPMENT, GENERIC_YEARS, QUERY_YEARS, Corpora, without
from .runs import remembered, scores, train

SEEDS = (0, 1, 2)
SUB_MODELS = {"SFSum": "surface", "PriorSum": "prior", "CSRSum": "context", "TSRSum": "title", "QSRSum": "query"}
ATTENTIONS = {"CSR": ["word_attention", "sentence_attention"], "TSR": ["title_attention"], "QSR": ["query_attention"]}


def _only(*names: str) -> dict[str, Any]:
    return {f"use_{part}": False for name, part in SUB_MODELS.items() if name not in names}


VARIANTS: dict[str, dict[str, Any]] = {
    "SRSum": {},
    "SFSum+PriorSum": _only("SFSum", "PriorSum"),
    "SFSum+hand-crafted": _only("SFSum", "QSRSum") | {"use_handcrafted": True, "use_query_network": False},
    **{name: _only(name) for name in SUB_MODELS},
    **{f"without {name}": {f"use_{part}": False} for name, part in SUB_MODELS.items()},
    **{f"without {name} attention": dict.fromkeys(switches, False) for name, switches in ATTENTIONS.items()},
    "without any attention": {switch: False for switches in ATTENTIONS.values() for switch in switches},
}

# SRSum and SFSum are each tuned over this one grid, and each variant takes the settings of the one that it resembles.
_LEARNING_RATES, _LENGTH_EXPONENTS, _MOST_EPOCHS, _NOVELTIES = (0.01, 0.03), (0.0, 0.5), 8, (0.5, 0.6, 0.7, 0.8)


class Folds:
    def __init__(self, data: Corpora, work: Path) -> None:
        self.data, self.work = data, work / "srsum-folds"
        self.tuned = cache(lambda family: remembered(self.work / f"tuned-{family}.json", lambda: self._tune(family)))

    def rows(self, *years: str, unseen: tuple[str, ...] = ()) -> list[Row]:
        """As in the paper, first sentences stand in for the titles of the generic years."""
        rows = self.data.duc(*years, unseen=unseen)
        return without("titles", rows) if years[0] in GENERIC_YEARS else rows

    def model(self, variant: str, year: str, seed: int = 0) -> ExtractiveModel:
        family = "SFSum" if variant in ("SFSum", "SFSum+hand-crafted") else "SRSum"
        settings, arguments = self.tuned(family)
        task = GENERIC_YEARS if year in GENERIC_YEARS else QUERY_YEARS
        others = [other for other in task if other != year and other in self.data.years]
        return train(
            self.work / year / f"{variant} {seed}",
            SRSumConfig().with_settings(settings | VARIANTS[variant]),
            lambda: [self.rows(*others, unseen=(year, DEVELOPMENT))],
            glove=self.data.glove,
            seed=seed,
            save_strategy="no",
            **arguments,
        )

    def scores(self, variant: str, year: str, seeds: tuple[int, ...] = (0,)) -> np.ndarray | None:
        """[clusters, metrics], the mean over the seeds; None for a query's variant in a year without queries."""
        if year in GENERIC_YEARS and "QSR" in variant:
            return None

        def run(seed: int) -> Any:
            path = self.work / year / f"{variant} {seed}.json"
            return remembered(path, lambda: scores(model_system(self.model(variant, year, seed)), self.rows(year)))

        return np.mean([run(seed) for seed in seeds], 0)

    def _tune(self, family: str) -> tuple[dict[str, Any], dict[str, Any]]:
        development, trials = self.data.development(), []
        for rate, exponent in product(_LEARNING_RATES, _LENGTH_EXPONENTS):
            folder = self.work / "tuning" / f"{family} {rate} {exponent}"
            model = train(
                folder,
                SRSumConfig(length_exponent=exponent).with_settings(VARIANTS[family]),
                lambda: [self.rows("2001", "2002", unseen=(DEVELOPMENT,))],
                glove=self.data.glove,
                validation=list(development),
                learning_rate=rate,
                num_train_epochs=_MOST_EPOCHS,
            )
            history = json.loads((folder / "trainer_state.json").read_text())["log_history"]
            best, epoch = max((entry["eval_rouge2"], entry["epoch"]) for entry in history if "eval_rouge2" in entry)
            trials.append((best, rate, exponent, epoch, model))
        _, rate, exponent, epoch, model = max(trials, key=lambda trial: trial[0])
        novelty = max(
            _NOVELTIES, key=lambda value: np.mean([with_novelty(model, value, rows)[1] for rows in development])
        )
        return {"length_exponent": exponent, "novelty": novelty}, {"learning_rate": rate, "num_train_epochs": epoch}


def with_novelty(model: ExtractiveModel, novelty: float, rows: list[Row]) -> np.ndarray:
    """[metrics] with lambda set to `novelty`."""
    model.config.novelty = novelty
    return scores(model_system(model), rows).mean(0)
