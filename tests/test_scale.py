"""The paths that only many inputs, or a very long one, take."""

import multiprocessing
import os
import random
from itertools import count, islice

import pytest
import torch
from helpers import ARTICLE, corpus, python, sentence, tiny_model
from test_pipeline import chosen, load

from hf_extsum import ExtractiveSummarizationPipeline

TEXTS = [row["article"] for row in corpus(400)]
FRENCH = "Le conseil a voté mardi la fermeture du vieux pont, après que des ingénieurs ont trouvé des fissures."
forks = pytest.mark.skipif(os.name != "posix" or os.uname().sysname != "Linux", reason="workers are forked on Linux")


class Traced(ExtractiveSummarizationPipeline):
    def postprocess(self, results):
        return [{**result, "process": os.getpid()} for result in results]


@forks
def test_workers_give_the_results_of_one_process(architecture):
    summarize, state = Traced(tiny_model(architecture), device="cpu"), torch.get_rng_state()
    shared = summarize(TEXTS, num_workers=2)
    assert len({result["process"] for result in shared} - {os.getpid()}) == 1
    assert chosen(shared) == chosen(summarize(TEXTS, num_workers=0))
    assert summarize(TEXTS[:9], num_workers=2)[0]["process"] == os.getpid()
    assert torch.equal(state, torch.get_rng_state())
    assert not multiprocessing.active_children()


@forks
def test_workers_pass_on_warnings_and_errors_and_then_end():
    summarize = load("coversum")
    with pytest.warns(UserWarning, match="English"):
        summarize([*TEXTS, FRENCH], num_workers=2)
    with pytest.raises(ValueError, match=r"Input 400: .* not NoneType"):
        summarize([*TEXTS, None, *TEXTS], num_workers=2)
    numbers = count()
    results = summarize((f"The ferry left {number} times." for number in numbers), num_workers=2)
    assert next(islice(results, 2, None))["summary_text"] == "The ferry left 2 times."
    assert next(numbers) < 500
    results.close()
    assert not multiprocessing.active_children()


@forks
def test_a_system_without_semaphores_uses_one_process(monkeypatch):
    def refuse(*args, **kwargs):
        raise OSError(38, "Function not implemented")

    monkeypatch.setattr("multiprocessing.synchronize.SemLock.__init__", refuse)
    results = Traced(tiny_model("coversum"), device="cpu")(TEXTS, num_workers=2)
    assert [result["process"] for result in results] == [os.getpid()] * len(TEXTS)


def test_dataset_map_in_several_processes_after_a_threaded_call():
    code = f"""
import datasets, hf_extsum, torch, transformers
torch.set_num_threads(2)
summarize, text = transformers.pipeline("extractive-summarization", device="cpu"), {ARTICLE!r} * 5
[expected] = summarize(text)
rows = datasets.Dataset.from_dict({{"text": [text] * 4}}).map(lambda row: summarize(row["text"])[0], num_proc=2)
assert set(rows["summary_text"]) == {{expected["summary_text"]}}
"""
    python("-c", code, timeout=120)


def test_a_book_read_in_blocks_gets_the_scores_of_one_read_whole(architecture):
    rng, model = random.Random(0), tiny_model(architecture)
    document = [f"{sentence(rng)} {rng.randrange(10**6)} {rng.randrange(10**6)}" for _ in range(2600)]
    row = {"documents": [document[:9], document], "query": "the ferry" if model.config.use_query else None}
    with pytest.warns(UserWarning):
        inputs = model.processor([row, FRENCH])
    with torch.no_grad():
        in_blocks = model(**inputs).scores
    torch.testing.assert_close(in_blocks, model(**inputs).scores, atol=1e-4, rtol=1e-4)
