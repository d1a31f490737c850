from hf_extsum.evaluation import baselines

HUB = "Floods cracked the harbour bridge and stopped the trains."
DOCUMENT = ["Trains stopped at noon.", "The harbour was empty.", HUB, "Floods cracked a wall.", "Cats sleep."]


def first_choice(baseline, **row):
    [result] = baselines.as_system(baseline)([{"documents": [DOCUMENT], "references": [], **row}], num_sentences=1)
    return result["summary_text"]


def test_text_rank_finds_the_hub():
    assert first_choice(baselines.text_rank) == HUB
