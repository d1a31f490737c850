"""The shipped models do their jobs, and score what their folders record."""

import json
from pathlib import Path

import numpy as np
import pytest
from helpers import ARTICLE, DATA, needs_data
from test_pipeline import load

import hf_extsum
from hf_extsum.data.corpus import choose_split, load_part
from hf_extsum.evaluation.protocol import headline_scores, model_system, run_system
from hf_extsum.hub.shipped import shipped_names

OTHER = (
    "A library in the hills has started lending telescopes to its readers. "
    "The library bought twelve telescopes with a gift from a retired teacher. "
    "Readers may keep a telescope for a week, and the waiting list already runs into spring."
)


@pytest.mark.parametrize("name", shipped_names())
def test_an_article_keeps_its_main_news(name):
    summary = load(name)(ARTICLE)[0]["summary_text"]
    assert summary.startswith("The town council voted")
    assert len(summary) < len(ARTICLE) / 2


@pytest.mark.parametrize("name", ["srsum-duc-query", "coversum"])
@pytest.mark.parametrize(
    ("query", "phrase"),
    [
        ("How much will the repairs cost?", "$18 million"),
        ("Who pays?", "agreed to pay"),
        ("When does the ferry run?", "free ferry"),
        ("Why are shop owners worried?", "retail park"),
        ("Who lends telescopes?", "telescopes"),
    ],
)
def test_summaries_follow_the_query(name, query, phrase):
    assert phrase in load(name)({"documents": [ARTICLE, OTHER]}, query=query, num_sentences=2)[0]["summary_text"]


@needs_data
@pytest.mark.parametrize("name", shipped_names())
def test_recorded_results_hold(name):
    recorded = json.loads(Path(hf_extsum.checkpoint(name), "results.json").read_text())
    for source, [record, *_] in recorded.items():
        if record["rows"] <= 500 and not source.startswith("other"):  # the rest take too long
            rows = choose_split(load_part(str(DATA / source)), source, "test")
            scores = [headline_scores(*pair) for pair in run_system(model_system(load(name).model), rows, {})]
            assert np.mean(scores, 0)[1] == pytest.approx(record["rouge2"][record["measure"]], abs=5e-4)
