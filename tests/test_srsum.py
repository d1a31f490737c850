"""The vectorised network against the paper's equations, written out for one sentence at a time."""

import math
import random
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
import torch
from helpers import ARTICLE, DATA, needs_data, sentence, tiny_model
from hypothesis import given, settings
from hypothesis import strategies as st
from torch.nn.functional import cosine_similarity

from hf_extsum import SRSumConfig, SRSumModel, checkpoint
from hf_extsum.data.duc import load_duc
from hf_extsum.models.batch import to_arrays
from hf_extsum.selection.novelty import NoveltyGains
from hf_extsum.selection.options import Options
from hf_extsum.selection.results import build_result
from hf_extsum.text.languages import stop_words
from hf_extsum.text.source import parse_input
from hf_extsum.text.stems import stem
from hf_extsum.text.words import tokenize

rng = random.Random(0)
QUERY = ["Who pays for the repairs?", "Ferry"]
CLUSTER = {
    "documents": [
        [sentence(rng, 1, 15) for _ in range(19)] + ["Bridge"],
        ["Floods"],
        [],
        [sentence(rng), "Yes", "Zork?"],
    ],
    "titles": ["Council closes the bridge", None, "No text", "Ferry"],
    "query": " ".join(QUERY),
}
DOCUMENTS = [
    (document, title) for document, title in zip(CLUSTER["documents"], CLUSTER["titles"], strict=True) if document
]
STOP_STEMS = set(map(stem, stop_words("en")))


def words(text):
    return [stem(token) for token in tokenize(text) if token[-1].isalnum()]


def content(text):
    return [word for word in words(text) if word not in STOP_STEMS]


def cos(a, b):
    return cosine_similarity(a, b, dim=0)


def embed(model, text):
    return model.embeddings(torch.tensor(model.processor.vocabulary.encode([text]).ids))


def bigrams(model, text):
    left, right = model.prior.padding_words
    w = [left, *embed(model, text), right]
    return torch.stack([torch.tanh(model.prior.filter(torch.cat([w[i], w[i + 1]]))) for i in range(len(w) - 1)])


def vector(model, text):
    """h(S) within `CLUSTER`."""
    h = bigrams(model, text).amax(0)
    if model.config.normalize_relations:
        h = h - torch.stack([bigrams(model, own).amax(0) for document, _ in DOCUMENTS for own in document]).mean(0)
        h = h - h.mean()
    return h


def weights(model, items, h):
    return torch.stack([model.config.attention_scale * cos(item, h) for item in items]).softmax(0)


def pool(model, items, h, attention, otherwise):
    return weights(model, items, h) @ items if attention else otherwise(items, 0)


def terms(text):
    """Each distinct content word, and bigram that holds one, with the tokens that first spell it."""
    tokens = [token for token in tokenize(text) if token[-1].isalnum()]
    found = [(token,) for token in tokens] + list(pairwise(tokens))
    return {tuple(map(stem, own)): own for own in reversed(found) if content(" ".join(own))}


def literal_matches(model, documents, query):
    """[sentences, word or bigram, relation]"""
    texts, rows = [terms(text) for document, _ in documents for text in document], []
    for number, (document, _) in enumerate(documents):
        others = [list(map(terms, own)) for n, (own, _) in enumerate(documents) if n != number]
        for text in document:
            row = torch.zeros(2, 3)
            for term, tokens in terms(text).items():
                firsts = [places[0] for own in others if (places := [n + 1 for n, t in enumerate(own) if term in t])]
                titles = sum(term in terms(title or "") for _, title in documents) + sum(n**-0.5 for n in firsts)
                rarity = math.log((len(texts) + 1) / sum(term in own for own in texts))
                strengths = [len(firsts) ** 0.5, titles**0.5, rarity * any(term in terms(own) for own in query)]
                logits = model.matches.weigh(embed(model, f"{tokens[0]} {tokens[-1]}")).sum(0).view(2, 3)
                row[len(term) - 1] += logits[len(term) - 1].sigmoid() * torch.tensor(strengths)
            rows.append(row / len(tokenize(text)) ** 0.5)
    return torch.stack(rows)


def context_score(model, context, h):
    if not context:
        return torch.zeros(())
    attends = model.config.word_attention
    v = torch.stack([pool(model, bigrams(model, t), h, True, None) if attends else vector(model, t) for t in context])
    return cos(h, pool(model, model.context.lstm(v)[0], h, model.config.sentence_attention, torch.mean))


def literal_features(model):
    config, rows = model.config, []
    tf = Counter(word for document, _ in DOCUMENTS for text in document for word in content(text))
    df = Counter(word for document, _ in DOCUMENTS for word in set(content(" ".join(document))))
    queries = torch.stack([vector(model, text) for text in QUERY])
    for document, title in DOCUMENTS:
        for t, text in enumerate(document):
            h, length = vector(model, text), len(words(text))
            sides = document[max(t - config.context_before, 0) : t], document[t + 1 : t + 1 + config.context_after]
            heading = pool(model, bigrams(model, title or document[0]), h, config.title_attention, torch.amax)
            query = pool(model, queries, h, config.query_attention, torch.mean)
            frequencies = [sum(counts[word] for word in content(text)) / length for counts in (tf, df)]
            row = {
                "context": torch.stack([context_score(model, side, h) for side in sides]),
                "title": (heading @ model.title.bilinear @ h)[None],
                "query": (query @ model.query.bilinear @ h)[None],
                "prior": h,
                "surface": torch.tensor([1 / length, 1 / (t + 1), *frequencies]),
            }
            rows.append(row)
    features = {name: torch.stack([row[name] for row in rows]) for name in rows[0]}
    if config.use_matches:
        features["matches"] = literal_matches(model, DOCUMENTS, QUERY).flatten(1)
    for name in features.keys() - ({"prior"} if config.normalize_relations else {"prior", "context", "title", "query"}):
        features[name] = (features[name] - features[name].mean(0)) / (features[name].var(0, correction=0) + 1e-8).sqrt()
    if config.use_match_levels:
        levels = literal_matches(model, DOCUMENTS, QUERY).flatten(1).mean(0).sqrt().detach()
        features["match_levels"] = levels.expand(len(rows), -1)
    return features


@pytest.mark.parametrize(
    "changes",
    [
        {},
        SRSumConfig.earlier_defaults,  # the paper's equations as they stand
        {"context_before": 1, "context_after": 7, "use_match_levels": True},
        {"context_before": 3, "context_after": 0},
        {"word_attention": False, "title_attention": False},
        {"sentence_attention": False, "query_attention": False},
    ],
)
def test_features_scores_and_loss(changes, monkeypatch):
    monkeypatch.setattr("hf_extsum.models.srsum.prior._CHUNK", 7)
    model = tiny_model("srsum", **changes)
    expected = literal_features(model)
    scores = torch.cat(list(expected.values()), 1)
    for layer in model.mlp:
        scores = torch.tanh(layer(scores))
    labels = torch.full((3, 24), -100.0)
    labels[1] = torch.rand(24)
    output = model(**model.processor([ARTICLE, CLUSTER, ""]), labels=labels)
    torch.testing.assert_close(
        {name: values[1] for name, values in output.features.items()}, expected, atol=1e-4, rtol=0
    )
    torch.testing.assert_close(output.scores[1], scores[:, 0], atol=1e-4, rtol=0)
    losses = output.loss, (scores[:, 0] - labels[1]).square().mean()
    torch.testing.assert_close(
        *(torch.autograd.grad(loss, list(model.parameters())) for loss in losses), atol=1e-4, rtol=0
    )


@pytest.mark.parametrize("name", ["prior", "context", "title", "query", "surface"])
def test_each_sub_model_switches_off(name):
    model = tiny_model("srsum", **{f"use_{name}": False})
    features = model(**model.processor(CLUSTER)).features
    assert set(features) == {"prior", "context", "title", "query", "surface", "matches"} - {name}
    assert features["matches"].shape[-1] == (6 if name in ("prior", "surface") else 4)


TEXTS = st.lists(st.sampled_from(["bridge", "bridges", "the", "of", "ferry", "zork", ","]), max_size=5).map(
    lambda own: " ".join(["Town", *own])
)


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.lists(st.tuples(st.lists(TEXTS, min_size=1, max_size=3), st.none() | TEXTS), min_size=1, max_size=3), TEXTS)
def test_matches_count_within_their_own_input(documents, query):
    model = tiny_model("srsum")
    row = {"documents": [own for own, _ in documents], "titles": [title for _, title in documents], "query": query}
    found = model.matches(to_arrays(model.processor([CLUSTER, "", row])), model.embeddings)[24:]
    torch.testing.assert_close(found, literal_matches(model, documents, [query]).flatten(1))


def test_a_new_model_starts_near_the_identity():
    new, paper = (SRSumModel(SRSumConfig(vocab_size=9, identity_start=start)) for start in (True, False))
    for part in ("title", "query"):
        assert cos(getattr(new, part).bilinear.flatten(), torch.eye(50).flatten()) > 0.9
        assert cos(getattr(paper, part).bilinear.flatten(), torch.eye(50).flatten()) < 0.2
    word = torch.randn(50)
    assert cos(new.prior.filter(word.repeat(2)), word) > 0.8
    assert cos(new.context.lstm(word[None])[0][0], word) > 0.8


def test_the_diagnostics_see_a_collapse():
    model = tiny_model("srsum", use_matches=False, normalize_relations=False, attention_scale=1)
    inputs = model.processor([CLUSTER, {"documents": [ARTICLE], "query": "When does the council vote? Why?"}])
    assert model.diagnose(**inputs)["query_dependence"] > 1e-5
    model.embeddings.weight.detach().zero_()
    model.prior.padding_words.detach().zero_()
    model.mlp[0].bias.detach()[:4] = 50
    signs = model.diagnose(**inputs)
    assert signs.pop("saturation") >= 0.5
    signs.pop("sentence_entropy")  # an LSTM's states differ even on equal inputs
    flat = dict.fromkeys(["word_entropy", "title_entropy", "query_entropy", "sentence_cosine"], 1)
    assert signs == pytest.approx(flat | {"query_dependence": 0}, abs=1e-6)


def test_handcrafted_features():
    model = tiny_model("srsum", use_handcrafted=True, context_before=1, context_after=1)
    stems = sorted(
        {word for document, _ in DOCUMENTS for word in content(" ".join([*document, ARTICLE, *QUERY, "closes"]))}
    )

    def vectors(text):
        keep = [bool(content(token)) for token in tokenize(text)]
        mean = embed(model, text)[keep].sum(0) if text else torch.zeros(8)
        return torch.tensor([float(content(text).count(word)) for word in stems]), mean

    rows = []
    for document, title in DOCUMENTS:
        for t, text in enumerate(document):
            others = (
                " ".join(document[max(t - 1, 0) : t] + document[t + 1 : t + 2]),
                title or document[0],
                CLUSTER["query"],
            )
            rows.append(
                [cos(a, b).item() for other in others for a, b in zip(vectors(text), vectors(other), strict=True)]
            )
    found = model(**model.processor([ARTICLE, CLUSTER])).features["handcrafted"][1]
    np.testing.assert_allclose(found, (rows - np.mean(rows, 0)) / np.std(rows, 0), atol=1e-3)


def test_explanations_are_the_four_attentions(monkeypatch):
    monkeypatch.setattr("hf_extsum.models.srsum.prior._CHUNK", 7)
    model = tiny_model("srsum", context_before=1, context_after=2)
    result = model.summarize(model.processor([ARTICLE, CLUSTER]), ratio=1.0, explain=True)[1]
    texts = {f"document:{n}": "\n".join(document) for n, document in enumerate(CLUSTER["documents"])}
    texts |= {"title:0": CLUSTER["titles"][0], "query": CLUSTER["query"]}
    document, explanation = CLUSTER["documents"][0], result["sentences"][3]["explanation"]
    shown = {name: [texts[s["source"]][s["start"] : s["end"]] for s in spans] for name, spans in explanation.items()}
    weight = {name: [span["weight"] for span in spans] for name, spans in explanation.items()}
    assert shown["context_sentences"] == [document[2], document[4], document[5]]
    assert shown["title_words"] == ["Council", "closes", "the", "bridge"]
    assert shown["query_sentences"] == QUERY
    assert "".join(shown["context_words"]) == "".join(shown["context_sentences"]).replace(" ", "")

    def by_word(text):
        alpha = weights(model, bigrams(model, text), h).tolist()
        return [alpha[i] / (1 + (i > 0)) + alpha[i + 1] / (1 + (i + 2 < len(alpha))) for i in range(len(alpha) - 1)]

    h = vector(model, document[3])
    assert weight["title_words"] == pytest.approx(by_word(CLUSTER["titles"][0]), abs=1e-5)
    assert weight["context_words"] == pytest.approx(
        [w for text in shown["context_sentences"] for w in by_word(text)], abs=1e-5
    )
    assert (weight["context_sentences"][0], sum(weight["context_sentences"][1:])) == pytest.approx((1, 1))
    assert result["sentences"][20]["explanation"]["title_words"][0]["source"] == "document:1"


@pytest.mark.parametrize(
    ("novelty", "budget", "expected"),
    [
        (0.7, {"num_sentences": 2}, [0, 2]),
        (0.7, {"ratio": 0.5}, [0, 2]),
        (0.7, {"max_words": 10}, [0, 2]),
        (0.7, {"max_bytes": 60}, [0, 2]),
        (0.7, {"num_sentences": 3}, [0, 2, 1]),
        (0.2, {"num_sentences": 2}, [0, 1]),
    ],
)
def test_the_threshold_on_repeated_bigrams(novelty, budget, expected):
    source = parse_input("The old bridge will close. The old bridge will shut. A ferry starts very soon.")
    result = build_result(NoveltyGains(source, np.array([0.9, 0.8, 0.1]), novelty), Options(**budget))
    assert [entry["index"] for entry in sorted(result["sentences"], key=lambda entry: entry["rank"])] == expected


def assert_not_collapsed(signs):
    """Release 0.2.0's models had a saturation near 0.5, a cosine of 0.9 and entropies above 0.99."""
    assert signs["saturation"] < 0.1
    assert signs["sentence_cosine"] < 0.5
    entropies = [value for name, value in signs.items() if name.endswith("entropy")]
    assert len(entropies) >= 3
    assert all(0.2 < value < 0.95 for value in entropies), signs


@pytest.mark.parametrize("name", ["srsum-duc", "srsum-duc-query"])
def test_the_shipped_models_have_not_collapsed(name):
    model = SRSumModel.from_pretrained(checkpoint(name))
    queries = "When does the ferry run? Who pays?", "Why are shop owners worried? What did the engineers find?"
    signs = model.diagnose(**model.processor([{"documents": [ARTICLE], "query": query} for query in queries]))
    assert_not_collapsed(signs)
    assert signs["query_dependence"] > 0.1 if model.config.use_query else "query_dependence" not in signs


@needs_data
def test_the_shipped_query_model_reads_a_topic():
    model = SRSumModel.from_pretrained(checkpoint("srsum-duc-query"))
    signs = model.diagnose(**model.processor(list(load_duc(DATA / "duc" / "2007"))[:4]))
    assert_not_collapsed(signs)
    assert signs["query_dependence"] > 0.05
