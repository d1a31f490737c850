"""Scores models and baselines on one data set, with the two analyses of the NeuSum poster."""

import logging
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from ..data.rows import Row
from ..models.results import Result
from ..rouge.scores import MEASURES, METRICS
from ..text.source import parse_input
from . import baselines
from .protocol import System, measure_of, references_of, run_system, score_result
from .significance import confidence_interval

logger = logging.getLogger(__name__)

ORACLE = "Oracle"
STEPS = 3
POSITIONS = 30

Record = dict[str, Any]


def evaluate_systems(models: Mapping[str, System], data: Iterable[Row], budget: Mapping[str, Any]) -> list[Record]:
    """One record for each model and baseline, in plain values.

    `precision_at_step[t]` is how often the sentence chosen at step t is in the oracle's summary. `positions[p]` is
    the share of chosen sentences that stand at place p of their document; the last entry holds all later places.
    """
    rows = _scorable(data)
    systems = {**models, **{name: baselines.as_system(baseline) for name, baseline in _baselines(rows).items()}}
    results = {name: [result for _, result in run_system(system, rows, budget)] for name, system in systems.items()}
    measure = measure_of(rows[0])
    records = []
    for name, summaries in results.items():
        scores = np.array(list(map(score_result, rows, summaries)))
        record: Record = {"system": name, "rows": len(rows), "measure": measure}
        for metric, values in zip(METRICS, scores.transpose(1, 2, 0), strict=True):
            record[metric] = dict(zip(MEASURES, values.mean(1).tolist(), strict=True))
            record[metric]["interval"] = confidence_interval(values[MEASURES.index(measure)])
        record["words"] = float(np.mean([len(result["summary_text"].split()) for result in summaries]))
        record["precision_at_step"] = _precision_at_step(summaries, results[ORACLE])
        record["positions"] = _positions(summaries)
        records.append(record)
    return records


def _baselines(rows: list[Row]) -> dict[str, baselines.Baseline]:
    return {"Lead": baselines.lead, "TextRank": baselines.text_rank, ORACLE: baselines.Oracle}


def _scorable(data: Iterable[Row]) -> list[Row]:
    rows = list(data)
    usable = [row for row in rows if references_of(row) and parse_input(row).sentences]
    if not usable:
        raise ValueError("No row has both a text and a reference summary.")
    if len(usable) < len(rows):
        logger.warning(f"Skipped {len(rows) - len(usable):,} of {len(rows):,} rows without a text or a summary.")
    return usable


def _precision_at_step(results: list[Result], oracles: list[Result]) -> list[float | None]:
    hits: list[list[bool]] = [[] for _ in range(STEPS)]
    for result, oracle in zip(results, oracles, strict=True):
        wanted = {(sentence["document"], sentence["index"]) for sentence in oracle["sentences"]}
        for sentence in result["sentences"]:
            if sentence["rank"] < STEPS:
                hits[sentence["rank"]].append((sentence["document"], sentence["index"]) in wanted)
    return [float(np.mean(step)) if step else None for step in hits]


def _positions(results: list[Result]) -> list[float]:
    places = [min(sentence["index"], POSITIONS) for result in results for sentence in result["sentences"]]
    return (np.bincount(places, minlength=POSITIONS + 1) / max(len(places), 1)).tolist()
