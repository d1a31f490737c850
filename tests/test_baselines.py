import numpy as np
import pytest

from hf_extsum.evaluation import baselines
from hf_extsum.evaluation.significance import paired_p_value

HUB = "Floods cracked the harbour bridge and stopped the trains."
DOCUMENT = ["Trains stopped at noon.", "The harbour was empty.", HUB, "Floods cracked a wall.", "Cats sleep."]


def first_choice(baseline, **row):
    [result] = baselines.as_system(baseline)([{"documents": [DOCUMENT], "references": [], **row}], num_sentences=1)
    return result["summary_text"]


def test_text_rank_finds_the_hub():
    assert first_choice(baselines.text_rank) == HUB


def test_lex_rank_finds_the_hub():
    assert first_choice(baselines.lex_rank) == HUB


def test_query_similarity_follows_the_query():
    assert first_choice(baselines.query_similarity, query="Where does the cat sleep?") == "Cats sleep."


def test_the_upper_bound_reads_the_references():
    assert first_choice(baselines.upper_bound, references=["It was empty."]) == "The harbour was empty."


def test_the_t_test_is_paired():
    scores = np.array([0.1, 0.5, 0.9, 0.3])
    assert paired_p_value(scores + np.array([0.01, 0.02, 0.01, 0.02]), scores) == pytest.approx(0.01385, abs=1e-5)
    assert paired_p_value(scores, scores) == 1
