"""Times raw text to summary, for the shipped models and their peers in one run.

python scripts/benchmark.py --data FOLDER

Every timing has articles of its own, dealt from the data by length, so no text is timed after the process has
seen it and every timing gets the same mix of lengths.
"""

import argparse
import os
import time
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

import torch
from experiments.corpora import Corpora
from peers import LEXRANK, PEERS
from transformers import pipeline

import hf_extsum
from hf_extsum.data.rows import Row
from hf_extsum.evaluation.tables import markdown_table
from hf_extsum.hub.shipped import shipped_names

WARM_UP = 20
CLUSTERS = 4

Run = Callable[[list[Any]], Iterable[Any]]


def rate(run: Run, inputs: list[Any], warm_up: int) -> float:
    """Inputs a second."""
    list(run(inputs[:warm_up]))
    start = time.perf_counter()
    list(run(inputs[warm_up:]))
    return (len(inputs) - warm_up) / (time.perf_counter() - start)


def _ask(peer: Callable[[str, int], str], words: int, text: str) -> str:
    return peer(text, words)


def time_articles(texts: list[str], models: dict[str, Any], most: int) -> str:
    peers = {name: partial(_ask, peer, 75) for name, peer in PEERS.items()}
    runs: dict[tuple[str, str, int], Run] = {
        (name, "one a call", 1): partial(map, peer) for name, peer in peers.items()
    }
    for name, summarize in models.items():
        runs[name, "a list", torch.get_num_threads()] = summarize
        runs[name, "one a call", torch.get_num_threads()] = partial(map, summarize)
    texts = sorted(texts[: len(runs) * (most + WARM_UP)], key=len)
    if len(texts) < 2 * WARM_UP * len(runs):
        raise SystemExit(f"The benchmark needs at least {2 * WARM_UP * len(runs)} articles.")
    hands = [sorted(texts[number :: len(runs)], key=lambda text: text[-60:]) for number in range(len(runs))]
    rates = {key: rate(run, hand, WARM_UP) for (key, run), hand in zip(runs.items(), hands, strict=True)}
    lex_rank = rates[LEXRANK, "one a call", 1]
    rows = [[name, how, str(cores), f"{r:,.0f}", f"{r / lex_rank:.1f}"] for (name, how, cores), r in rates.items()]
    title = f"{len(hands[-1]) - WARM_UP} articles a row, {sum(map(len, texts)) / len(texts):,.0f} characters on average"
    return f"{title}\n\n{markdown_table(['System', 'Given', 'Cores', 'Articles a second', 'x LexRank'], rows)}"


def time_clusters(clusters: list[Row], models: dict[str, Any]) -> str:
    runs = {LEXRANK: lambda documents: PEERS[LEXRANK]("\n\n".join(documents), 250)}
    runs |= {name: partial(_summarize_together, summarize) for name, summarize in models.items()}
    clusters = sorted(clusters, key=lambda row: sum(map(len, row["documents"])))
    middle = clusters[max(len(clusters) - CLUSTERS * len(runs), 0) // 2 :][: CLUSTERS * len(runs)]
    hands = [[row["documents"] for row in middle[number :: len(runs)]] for number in range(len(runs))]
    rates = {name: rate(partial(map, run), hand, 0) for (name, run), hand in zip(runs.items(), hands, strict=True)}
    rows = [[name, f"{1000 / value:,.0f}", f"{value / rates[LEXRANK]:.0f}"] for name, value in rates.items()]
    title = f"{len(hands[-1])} clusters of {len(hands[0][0])} documents a row, one a call, in 250 words"
    return f"{title}\n\n{markdown_table(['System', 'Milliseconds a cluster', 'x LexRank'], rows)}"


def _summarize_together(summarize: Any, documents: list[str]) -> Any:
    return summarize({"documents": documents}, max_words=250)


def main() -> None:
    root = os.environ.get("HF_EXTSUM_DATA")
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, default=root, required=not root, help="see docs/results.md for its layout")
    parser.add_argument("--articles", type=int, default=500, help="the most articles for each timing")
    args = parser.parse_args()

    models = {name: pipeline(hf_extsum.TASK, hf_extsum.checkpoint(name), device="cpu") for name in shipped_names()}
    data = Corpora(args.data)
    rows = data.part("cnndm/raw")
    print(time_articles([documents[0] for documents in rows[:20_000]["documents"]], models, args.articles))
    if "2007" in data.years:
        print(f"\n{time_clusters(data.duc('2007'), models)}")


if __name__ == "__main__":
    main()
