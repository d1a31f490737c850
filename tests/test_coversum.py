"""The loss and the set values against plain counting, and how the shipped model's summaries read."""

import random
from collections import Counter
from itertools import combinations, pairwise

import numpy as np
import pytest
import torch
from helpers import ARTICLE, sentence, tiny_model
from test_pipeline import load
from torch.nn.functional import logsigmoid

from hf_extsum.models.batch import collate, to_arrays
from hf_extsum.models.coversum.coverage import LEVELS, Coverage
from hf_extsum.models.coversum.features import build_features
from hf_extsum.models.coversum.network import Predictions
from hf_extsum.models.coversum.stream import Stream
from hf_extsum.selection.options import Options
from hf_extsum.selection.reading import faults, leans_back
from hf_extsum.text.source import parse_input
from hf_extsum.text.vocabulary import STEMS_ONLY

DOCUMENT = ["The bridge, the ferry and the zorp.", "Floods hit the bridge.", "The zorp hit the ferry!", "Bridge", "--"]
REFERENCES = ["The floods hit the bridge, the ferry, the zorp and the quay.", "A zorp hit."]
CLUSTER = {"documents": [DOCUMENT, ARTICLE], "titles": [None, "The harbour bridge"], "query": "Who pays for the ferry?"}


def stems(text):
    return [stem for stem in STEMS_ONLY.encode([text]).stems.tolist() if stem > 0]


def predictions(model, document):
    """The logits by stem and by pair of stems, and the log length."""
    stream = Stream(to_arrays(model.processor({"documents": [document]})))
    found = Predictions(*map(torch.from_numpy, model.scoring().predict(stream)))
    terms = {
        int(stream.stems[at]): logits
        for at, logits in zip(stream.terms.first, found.terms, strict=True)
        if stream.stems[at]
    }
    firsts = zip(stream.bigrams.first, found.bigrams, strict=True)
    return (
        terms,
        {tuple(stream.stems[at : at + 2].tolist()): logit for at, logit in firsts if stream.has_bigram[at]},
        found.log_lengths[0],
    )


def test_the_loss_is_the_references_likelihood():
    model = tiny_model("coversum")
    terms, bigrams, log_length = predictions(model, DOCUMENT)
    assert set(bigrams) == {bigram for text in DOCUMENT for bigram in pairwise(stems(text))}
    expected = 0
    for words in map(stems, REFERENCES):
        for term, logits in terms.items():
            count = words.count(term)
            expected -= sum(logsigmoid(logits[min(k, 2)]) for k in range(count)) + logsigmoid(-logits[min(count, 2)])
        expected -= sum(logsigmoid(logit if bigram in pairwise(words) else -logit) for bigram, logit in bigrams.items())
        expected += 5 * (log_length - np.log(len(words))) ** 2
    source = parse_input({"documents": [DOCUMENT]})
    batch = collate([model.processor.encode(source) | model.targets()(source, REFERENCES)])
    torch.testing.assert_close(model(**batch, num_items_in_batch=1).loss, expected)


def expected_matches(model, texts):
    terms, bigrams, _ = predictions(model, DOCUMENT)
    total = 1.5 * sum(bigrams[bigram].sigmoid() for bigram in {b for text in texts for b in pairwise(stems(text))})
    for term, count in Counter(stem for text in texts for stem in stems(text)).items():
        total += terms[term].sigmoid()[[min(k, 2) for k in range(min(count, LEVELS))]].cumprod(0).sum()
    return float(torch.as_tensor(total).detach())


def test_gains_are_differences_of_expected_matches():
    model = tiny_model("coversum", bigram_weight=1.5)
    inputs = model.processor([ARTICLE, {"documents": [DOCUMENT]}])
    _, gains = model.gains(inputs.sources, Options())
    for chosen in combinations(range(4), 2):
        coverage = Coverage(gains.mentions, gains.first + np.arange(5), gains.mentions.unused())
        for member in chosen:
            coverage.change(member, 1)
        texts = [DOCUMENT[member] for member in chosen]
        expected = [expected_matches(model, [*texts, text]) - expected_matches(model, texts) for text in DOCUMENT]
        np.testing.assert_allclose(coverage.gains(), expected, atol=1e-4)


def test_explanations_add_up_to_the_summarys_worth():
    model = tiny_model("coversum", bigram_weight=1.5)
    [result] = model.summarize(model.processor({"documents": [DOCUMENT]}), num_sentences=3, explain=True)
    spans = [span for entry in result["sentences"] for span in entry["explanation"]["words"]]
    texts = [entry["text"] for entry in result["sentences"]]
    assert [stems("\n".join(DOCUMENT)[span["start"] : span["end"]])[0] for span in spans] == stems(" ".join(texts))
    assert sum(span["weight"] for span in spans) == pytest.approx(expected_matches(model, texts), abs=1e-4)


def test_nothing_passes_between_the_inputs_of_a_batch():
    model = tiny_model("coversum")
    inputs = [CLUSTER, "", {"documents": [DOCUMENT]}, ARTICLE, {"documents": [ARTICLE], "query": "floods"}, "!"]
    for value, scores in zip(inputs, model(**model.processor(inputs)).scores, strict=True):
        alone = model(**model.processor(value)).scores[0]
        torch.testing.assert_close(scores[: len(alone)], alone)


@pytest.mark.parametrize("size", [1, 3, 5000])
def test_features_stay_bounded_at_any_length(size):
    rng = random.Random(0)
    row = {"documents": [[sentence(rng) for _ in range(size)]], "query": "the bridge"}
    model = tiny_model("coversum")
    words, *others = build_features(Stream(to_arrays(model.processor(row))), model.config, model._lookup)
    for table in (words(slice(None)), *others):
        assert -1 <= table.min() <= table.max() <= 2.001


@pytest.mark.parametrize(
    "text",
    [
        "Council votes to close the old harbour bridge",
        "By Ann Lee and Bo Ng, staff writers for the evening paper.",
        "Photo: the old bridge seen from the quay on Tuesday.",
        "The mayor (pictured) opened the meeting on Tuesday night.",
        "“We have waited for this bridge for years and years.",
        "Nobody knew.",
    ],
)
def test_faults(text):
    assert faults(text)


def test_sound_sentences_have_no_fault():
    assert not any(faults(entry.text) for entry in parse_input(ARTICLE).sentences[:5])
    assert not faults("By Monday the floods had reached the railway station.")
    assert all(leans_back(text, "A bridge fell.") for text in ("“But why?”", "He said so.", "The bridge was old."))
    assert not any(
        leans_back(text, "A bridge fell.") for text in ("Helen came.", "So-called help came.", "The sky was red.")
    )


def test_a_clause_of_a_list_or_a_message_needs_no_stop():
    clause = "study how the courts of appeal are divided among the several circuits"
    assert faults(f"{clause}; and") < 1 < faults(clause)
    assert faults(clause, is_informal=True) < 1 < faults("Thanks again", is_informal=True)
    assert faults(f"Shall we {clause}?", is_informal=True) < faults(f"Shall we {clause}?")


def test_a_text_that_speaks_of_itself_leans_on_nothing():
    assert not any(leans_back(f"This {name} sets a limit.", "A bridge fell.") for name in ("paper", "Act", "RFC"))
    assert all(leans_back(f"This {word} sets a limit.", "A bridge fell.") for word in ("result", "paperwork"))


def test_headings_and_bylines_are_left_out_unless_the_count_needs_them():
    text = f"Town council votes to close the old harbour bridge to cars for two years\nBy Ann Lee\n\n{ARTICLE}"
    for budget in ({}, {"num_sentences": 5}, {"max_words": 90}):
        assert all(entry["index"] > 1 for entry in load("coversum")(text, **budget)[0]["sentences"])
    assert len(load("coversum")(text, num_sentences=21)[0]["sentences"]) == 21


def test_a_long_text_is_summarized_from_all_over():
    rng = random.Random(0)
    [result] = load("coversum")({"documents": [[sentence(rng, 12, 25) for _ in range(2000)]]})
    assert 40 < len(result["summary_text"].split()) < 500
    assert result["sentences"][-1]["index"] > 500
