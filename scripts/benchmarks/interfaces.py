"""Articles, short texts and clusters through each Python interface, beside the peers."""

from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import datasets
import torch
from experiments.corpora import Corpora
from experiments.output import Output

from hf_extsum.hub.shipped import shipped_names

from .timing import deal, load, medians, one_by_one, peak_megabytes, raw_articles, seconds

_SHORT_CHARACTERS = 400
_CLUSTERS = 6


class Texts(NamedTuple):
    warm_up: list[str]
    listed: list[str]
    generated: list[str]
    mapped: list[str]
    single: list[str]
    short: list[str]
    clusters: list[list[str]]


def report(data: Corpora, work: Path, output: Output) -> None:
    from peers import LEXRANK, PEERS

    warm_up, listed, generated, mapped, single, rest = deal(raw_articles(data, 4320), 20, 1000, 1000, 1000, 300, 1000)
    short = [text[at : at + _SHORT_CHARACTERS] for text in rest for at in (0, _SHORT_CHARACTERS)]
    clusters = sorted((row["documents"] for row in data.duc("2007")), key=lambda documents: sum(map(len, documents)))
    middle = clusters[(len(clusters) - _CLUSTERS) // 2 :][:_CLUSTERS]
    texts = Texts(warm_up, listed, generated, mapped, single, short, middle)

    jobs = {name: partial(_time_peer, name, texts) for name in (LEXRANK, *PEERS)}
    found = medians(jobs | {name: partial(_time_model, name, texts) for name in shipped_names()})
    columns = ["List", "Generator", "Dataset.map", "One a call"]
    reference = found[LEXRANK]["One a call"]
    output.table(
        "speed-articles",
        ["Articles a second (x LexRank)", "Cores", *columns, "Median / 95% ms a call", "Peak MB"],
        [
            [
                name,
                f"{own['cores']:.0f}",
                *(f"{own[how]:,.0f} ({own[how] / reference:.1f})" if how in own else "" for how in columns),
                " / ".join(f"{1000 * value:.1f}" for value in own["latency"]),
                f"{own['memory']:,.0f}" if "memory" in own else "",
            ]
            for name, own in found.items()
        ],
    )
    output.table(
        "speed-sizes",
        ["", "Short texts a second, in a list", "One a call", "ms a cluster (x LexRank)"],
        [
            [
                name,
                f"{own['short list']:,.0f}" if "short list" in own else "",
                f"{own['short']:,.0f}",
                f"{1000 / own['clusters']:,.0f} ({own['clusters'] / found[LEXRANK]['clusters']:.0f})",
            ]
            for name, own in found.items()
        ],
    )


def _time_peer(name: str, texts: Texts) -> dict[str, Any]:
    from peers import LEXRANK, PEERS, STOCK_LEXRANK

    peer = {LEXRANK: STOCK_LEXRANK, **PEERS}[name]
    one_by_one(lambda text: peer(text, 75), texts.warm_up)
    found: dict[str, Any] = {"cores": 1}
    found["One a call"], found["latency"] = one_by_one(lambda text: peer(text, 75), texts.single)
    found["short"], _ = one_by_one(lambda text: peer(text, 25), texts.short[:300])
    found["clusters"], _ = one_by_one(lambda documents: peer("\n\n".join(documents), 250), texts.clusters)
    return found


def _time_model(name: str, texts: Texts) -> dict[str, Any]:
    datasets.disable_progress_bars()
    summarize = load(name)
    summarize(texts.warm_up)

    def add_summaries(batch: dict[str, list[str]]) -> dict[str, list[str]]:
        return {"summary": [result["summary_text"] for result in summarize(batch["text"])]}

    found: dict[str, Any] = {"cores": torch.get_num_threads()}
    found["List"] = len(texts.listed) / seconds(summarize, texts.listed)
    found["Generator"] = len(texts.generated) / seconds(list, summarize(iter(texts.generated)))
    table = datasets.Dataset.from_dict({"text": texts.mapped})
    found["Dataset.map"] = len(table) / seconds(table.map, add_summaries, batched=True)
    found["One a call"], found["latency"] = one_by_one(summarize, texts.single)
    found["short"], _ = one_by_one(summarize, texts.short[:300])
    found["short list"] = len(texts.short[300:]) / seconds(summarize, texts.short[300:])
    clusters = [{"documents": documents} for documents in texts.clusters]
    found["clusters"], _ = one_by_one(partial(summarize, max_words=250), clusters)
    return found | {"memory": peak_megabytes()}
