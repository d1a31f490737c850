"""The paths that only many inputs, or a very long one, take."""

import multiprocessing
import os
import random
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice

import pytest
import torch
from helpers import ARTICLE, corpus, python, sentence, tiny_model
from test_pipeline import chosen, load

from hf_extsum import ExtractiveSummarizationPipeline
from hf_extsum.selection.results import build_result
from hf_extsum.summarizer import Summarizer

TEXTS = [row["article"] for row in corpus(400)]
forks = pytest.mark.skipif(os.name != "posix" or os.uname().sysname != "Linux", reason="workers are forked on Linux")


@pytest.fixture
def traced(monkeypatch):
    monkeypatch.setattr(
        "hf_extsum.summarizer.build_result", lambda *given: {**build_result(*given), "process": os.getpid()}
    )


@forks
def test_workers_give_the_results_of_one_process(architecture, traced):
    summarize, state = ExtractiveSummarizationPipeline(tiny_model(architecture), device="cpu"), torch.get_rng_state()
    shared = summarize(TEXTS, num_workers=2)
    alone = summarize(TEXTS)
    assert os.getpid() not in {result["process"] for result in shared}
    assert {result["process"] for result in alone} == {os.getpid()}
    assert chosen(shared) == chosen(alone)
    assert summarize(TEXTS[:9], num_workers=2)[0]["process"] == os.getpid()
    assert torch.equal(state, torch.get_rng_state())
    assert not multiprocessing.active_children()


@forks
def test_workers_pass_on_errors_and_then_end():
    summarize = load("coversum")
    with pytest.raises(ValueError, match=r"Input 400: .* not NoneType"):
        summarize([*TEXTS, None, *TEXTS], num_workers=2)
    numbers = count()
    results = summarize((f"The ferry left {number} times." for number in numbers), num_workers=2)
    assert next(islice(results, 2, None))["summary_text"] == "The ferry left 2 times."
    assert next(numbers) < 1000
    results.close()
    assert not multiprocessing.active_children()


@forks
def test_a_system_without_semaphores_uses_one_process(monkeypatch, traced):
    def refuse(*args, **kwargs):
        raise OSError(38, "Function not implemented")

    monkeypatch.setattr("multiprocessing.synchronize.SemLock.__init__", refuse)
    results = ExtractiveSummarizationPipeline(tiny_model("coversum"), device="cpu")(TEXTS, num_workers=2)
    assert [result["process"] for result in results] == [os.getpid()] * len(TEXTS)


@forks
@pytest.mark.parametrize("workers", [0, 2])
def test_a_failing_generator_gives_its_results_and_then_its_error(workers):
    def texts():
        yield from TEXTS[:350]
        raise OSError("The disk is gone.")

    results = []
    with pytest.raises(OSError, match="disk"):
        for result in load("coversum")(texts(), num_workers=workers):
            results.append(result)
    assert len(results) == 350


def test_threads_share_a_summarizer():
    summarize = load("coversum")
    with ThreadPoolExecutor(4) as pool:
        assert chosen(result for [result] in pool.map(summarize, TEXTS)) == chosen(summarize(TEXTS))


def test_dataset_map_in_several_processes_after_a_threaded_call():
    code = f"""
import datasets, hf_extsum, torch, transformers
torch.set_num_threads(2)
torch.ones(500, 500).square().sum()
for name in ("coversum", "neusum-cnndm"):
    summarize = transformers.pipeline("extractive-summarization", model=hf_extsum.checkpoint(name), device="cpu")
    [expected] = summarize(text := {ARTICLE!r} * 5)
    rows = datasets.Dataset.from_dict({{"text": [text] * 4}}).map(lambda row: summarize(row["text"])[0], num_proc=2)
    assert set(rows["summary_text"]) == {{expected["summary_text"]}}
"""
    python("-c", code, timeout=120)


def test_a_book_is_cut_in_the_same_way_alone_and_in_a_batch(monkeypatch):
    rng, summarize = random.Random(0), Summarizer(tiny_model("coversum"))
    book = {"documents": [[sentence(rng) for _ in range(300)]], "titles": ["The ferry"]}

    def scores(results):
        return [entry["score"] for entry in results[-1]["all_sentences"]]

    whole = scores(summarize(book, return_all=True))
    monkeypatch.setattr("hf_extsum.models.coversum.layout.MOST_PLACES", 700)
    in_stretches = scores(summarize(book, return_all=True))
    assert in_stretches != whole
    assert in_stretches == pytest.approx(whole, rel=0.2)
    assert scores(summarize([ARTICLE, "", book], return_all=True)) == pytest.approx(in_stretches, abs=1e-5)


@pytest.mark.parametrize("together", [1, 300, 10_000])
def test_inputs_score_the_same_however_many_are_read_together(monkeypatch, together):
    rng, summarize = random.Random(together), Summarizer(tiny_model("coversum"))
    rows = [{"documents": [[sentence(rng) for _ in range(rng.randint(0, 30))]]} for _ in range(20)]
    alone = [entry["score"] for row in rows for entry in summarize(row, return_all=True)[0]["all_sentences"]]
    monkeypatch.setattr("hf_extsum.models.coversum.layout._PLACES_TOGETHER", together)
    listed = [entry["score"] for result in summarize(rows, return_all=True) for entry in result["all_sentences"]]
    assert listed == pytest.approx(alone, abs=1e-5)
