"""The batched network against the poster's equations, written out for one document."""

import random
from collections import Counter
from itertools import islice, pairwise

import numpy as np
import pytest
import torch
from helpers import ARTICLE, DATA, needs_data, sentence, tiny_model
from torch import nn

from hf_extsum import NeuSumConfig, load_corpus
from hf_extsum.loading import load_model
from hf_extsum.models.batch import collate, to_arrays
from hf_extsum.models.neusum.repeats import Repeats
from hf_extsum.rouge.oracle import BigramMatches, WordMatches
from hf_extsum.rouge.scores import MEASURES, score_summary
from hf_extsum.text.source import parse_input
from hf_extsum.text.vocabulary import is_content

PAPER = {name: value for name, value in NeuSumConfig.earlier_defaults.items() if not name.endswith("_size")}
rng = random.Random(0)
DOCUMENTS = [[sentence(rng, 1, 20) for _ in range(size)] for size in (7, 1, 12)] + [["Yes", "No", "Bridge"]]


def torch_gru(ours):
    gru = nn.GRU(ours.input_weights[0].shape[0], ours.hidden_size, bidirectional=True)
    weights = {}
    for direction, suffix in enumerate(["l0", "l0_reverse"]):
        weights[f"weight_ih_{suffix}"] = ours.input_weights[direction].T
        weights[f"weight_hh_{suffix}"] = ours.hidden_weights[direction].T
        weights[f"bias_ih_{suffix}"] = ours.input_bias.chunk(2)[direction]
        weights[f"bias_hh_{suffix}"] = ours.hidden_bias.chunk(2)[direction]
    return lambda inputs: torch.func.functional_call(gru, weights, inputs)


def grams_of(model, text):
    """Each token's stem if it is a content word, and the bigrams of the words."""
    tokens = model.processor.vocabulary.encode([text])
    content = [
        stem if counts else None
        for stem, counts in zip(tokens.stems, is_content(tokens.stems, tokens.shapes), strict=True)
    ]
    return content, list(pairwise(tokens.stems[tokens.stems > 0]))


def overlap(model, text, selected):
    shares = []
    for kind, grams in enumerate(grams_of(model, text)):
        known, grams = {gram for own in selected for gram in grams_of(model, own)[kind]}, list(filter(None, grams))
        shares.append(sum(gram in known for gram in grams) / max(len(grams), 1))
    return 8 * torch.tensor(shares)


def literal_steps(model, document, choose):
    """Yields each step's scores and the sentences not yet selected; `choose` names the next one."""
    config, vectors = model.config, []
    counts = Counter(filter(None, (stem for text in document for stem in grams_of(model, text)[0])))
    for text in document:
        words = model.embeddings(torch.tensor(model.processor.vocabulary.encode([text]).ids))
        if config.count_mentions:
            mentions = torch.tensor([[counts[stem] or 1] for stem in grams_of(model, text)[0]])
            words = torch.cat([words, mentions.log()], 1)
        vectors.append(torch_gru(model.sentence_encoder)(words)[1].flatten())
    s, last_states = torch_gru(model.document_encoder)(torch.stack(vectors))
    h, previous, left = torch.tanh(model.initial_state(last_states[1])), torch.zeros_like(s[0]), list(range(len(s)))
    while left:
        h = model.extractor(previous, h)
        query, keys = model.state_projection(h).split(8), model.sentence_projection(s).split(8, 1)
        inner = query[0] + keys[0] + (query[1] * keys[1] if config.multiply_state else 0)
        if config.use_overlap:
            selected = [text for number, text in enumerate(document) if number not in left]
            inner = inner + model.overlap_projection(torch.stack([overlap(model, text, selected) for text in document]))
        if config.normalize_scorer:
            inner = (inner - inner.mean(1, keepdim=True)) / (inner.var(1, correction=0, keepdim=True) + 1e-5).sqrt()
        yield (delta := model.scorer(torch.tanh(inner))[:, 0]), list(left)
        left.remove(picked := choose(delta, left))
        previous = s[picked]


def best(delta, left):
    return max(left, key=lambda number: delta[number])


@pytest.mark.parametrize("settings", [PAPER, {}], ids=["paper", "default"])
def test_scores_and_selection(settings):
    model = tiny_model("neusum", **settings)
    inputs = model.processor([{"documents": [document]} for document in DOCUMENTS])
    results = model.summarize(inputs, num_sentences=5, explain=True)
    for document, scores, result in zip(DOCUMENTS, model(**inputs).scores, results, strict=True):
        steps = list(literal_steps(model, document, best))
        torch.testing.assert_close(scores[: len(document)], steps[0][0])
        for entry in result["sentences"]:
            delta, left = steps[entry["rank"]]
            assert entry["index"] == best(delta, left)
            weights = [span["weight"] for span in entry["explanation"]["step_scores"]]
            np.testing.assert_allclose(weights, delta[left].detach(), atol=1e-5)


@pytest.mark.parametrize("settings", [PAPER, {}, {"own_picks": False}], ids=["paper", "default", "along the oracle"])
def test_loss_and_gradients(settings):
    model, examples, losses = tiny_model("neusum", **settings), [], []
    config = model.config
    for document in DOCUMENTS[:3]:
        source, references = parse_input({"documents": [document]}), ["\n".join(document[::3]), document[-1]]
        targets = model.targets()(source, references)
        examples.append(model.processor.encode(source) | targets)
        words, bigrams, oracle = (
            WordMatches(document, references),
            BigramMatches(document, references),
            iter(targets["labels"]),
        )
        steps = literal_steps(model, document, best if config.own_picks else lambda *_, oracle=oracle: next(oracle))
        for delta, left in islice(steps, len(targets["labels"])):
            selected = [number for number in range(len(document)) if number not in left]
            g = torch.tensor(bigrams.f1_gains(selected) + config.rouge1_weight * words.f1_gains(selected)).float()[left]
            normalized = (g - g.min()) / (g.max() - g.min()) if g.max() > g.min() else torch.zeros_like(g)
            p, q = delta[left].softmax(0), (config.temperature * normalized).softmax(0)
            first, second = (p, q) if config.kl_direction == "model_target" else (q, p)
            losses.append((first * (first / second).log()).sum())
    expected, loss = torch.stack(losses).mean(), model(**collate(examples)).loss
    torch.testing.assert_close(loss, expected)
    gradients = [torch.autograd.grad(value, list(model.parameters())) for value in (loss, expected)]
    torch.testing.assert_close(*gradients, atol=1e-4, rtol=1e-3)


def test_labels_alone_are_a_cross_entropy():
    model = tiny_model("neusum", **PAPER)
    output = model(**model.processor(ARTICLE), labels=torch.tensor([[4]]))
    torch.testing.assert_close(output.loss, -output.scores.log_softmax(1)[0, 4], atol=1e-4, rtol=0)


@pytest.mark.parametrize("use_history", [True, False])
def test_only_the_history_departs_from_the_first_scores(use_history):
    model = tiny_model("neusum", use_history=use_history)
    [result] = model.summarize(model.processor(ARTICLE), ratio=1.0)
    scores = [entry["score"] for entry in sorted(result["sentences"], key=lambda entry: entry["rank"])]
    assert (scores == sorted(scores, reverse=True)) != use_history


def test_chunks_change_nothing(monkeypatch):
    monkeypatch.setattr("hf_extsum.models.recurrent._CHUNK", 16)
    model = tiny_model("neusum")
    inputs = model.processor([{"documents": DOCUMENTS}, ARTICLE, ""])
    with torch.no_grad():
        scores = model(**inputs).scores
    torch.testing.assert_close(scores, model(**inputs).scores)


def test_word_matches_count_as_rouge_1_does():
    first, second, *rest = DOCUMENTS[0]
    expected = score_summary(f"{first}\n{second}", [" ".join(rest)])[0][MEASURES.index("f1")]
    assert WordMatches([first, second], [" ".join(rest)]).f1([0, 1]) == pytest.approx(expected, abs=1e-4)


def test_mentions_stay_in_range_in_a_long_input():
    inputs = tiny_model("neusum").processor([{"documents": [["The bridge."] * size]} for size in (1, 80, 800)])
    assert Repeats(to_arrays(inputs)).mentions[[0, 1, 4, -2]].tolist() == [0, 0, 79, 80]


def test_the_shipped_model_has_not_collapsed():
    """A collapsed one had a saturation of 0.87 here, and both effects at 0.0004."""
    model = load_model("neusum-cnndm")
    signs = model.diagnose(**model.processor(ARTICLE))
    assert signs["saturation"] < 0.2
    assert signs["history_effect"] > 0.005
    assert signs["state_effect"] > 0.001


@needs_data
def test_the_shipped_extractor_remembers_its_pick():
    """A collapsed one had 0.007."""
    model, rows = load_model("neusum-cnndm"), load_corpus(DATA / "cnndm" / "raw")["train"].select(range(100))
    assert model.diagnose(**model.processor(list(rows)))["state_effect"] > 0.02


def test_the_shipped_model_passes_over_a_repeat():
    model = load_model("neusum-cnndm")
    repeat = "The town council voted to close the old harbour bridge to cars after engineers found deep cracks."
    first, rest = ARTICLE.split(".", 1)
    inputs = model.processor(f"{first}. {repeat}{rest}")
    assert set(model(**inputs).scores[0].topk(2).indices.tolist()) == {0, 1}
    assert model.summarize(inputs)[0]["summary_text"].count("voted") == 1


@pytest.mark.parametrize(
    ("cut", "lost"),
    [
        (["state_projection"], {"state_effect"}),
        (["state_projection", "overlap_projection"], {"state_effect", "history_effect"}),
    ],
)
def test_diagnostics_show_a_history_that_is_cut_off(cut, lost):
    model = tiny_model("neusum")
    for name in cut:
        getattr(model, name).weight.detach().zero_()
    signs = model.diagnose(**model.processor([ARTICLE, "Too short to count.", ""]))
    assert {name for name in ("history_effect", "state_effect") if signs[name] < 1e-5} == lost
