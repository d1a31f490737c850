"""Times raw text to summary, for the shipped models and their peers in one run.

python scripts/benchmark.py --data FOLDER

Every timing has articles of its own, dealt from the data by length, so no text is timed after the process has
seen it and every timing gets the same mix of lengths.
"""

import argparse
import gc
import os
import random
import time
from collections.abc import Callable, Iterable
from functools import partial
from itertools import cycle
from pathlib import Path
from typing import Any

import torch
from experiments.corpora import Corpora
from peers import LEXRANK, PEERS, STOCK_LEXRANK
from transformers import pipeline

import hf_extsum
from hf_extsum.data.columns import Row
from hf_extsum.evaluation.tables import markdown_table
from hf_extsum.hub.shipped import shipped_names

WARM_UP = 20
LIST_TURNS = 6
CLUSTERS = 6

Run = Callable[[list[Any]], Iterable[Any]]


def rate(run: Run, inputs: list[Any], warm_up: int) -> float:
    """Inputs a second."""
    list(run(inputs[:warm_up]))
    gc.collect()  # or one system would pay for the garbage of all before it
    start = time.perf_counter()
    list(run(inputs[warm_up:]))
    return (len(inputs) - warm_up) / (time.perf_counter() - start)


def _ask(peer: Callable[[str, int], str], words: int, text: str) -> str:
    return peer(text, words)


def time_articles(texts: list[str], models: dict[str, Any], most: int) -> str:
    peers = {name: partial(_ask, peer, 75) for name, peer in {LEXRANK: STOCK_LEXRANK, **PEERS}.items()}
    runs: dict[tuple[str, str, int], Run] = {
        (name, "one a call", 1): partial(map, peer) for name, peer in peers.items()
    }
    for name, summarize in models.items():
        runs[name, "a list", torch.get_num_threads()] = summarize
        runs[name, "one a call", torch.get_num_threads()] = partial(map, summarize)
    # The slow rows need fewer articles for a steady figure.
    turns = [number for number, (_, how, _) in enumerate(runs) for _ in range(LIST_TURNS if how == "a list" else 1)]
    texts = sorted(texts[: len(turns) * most // LIST_TURNS], key=len)
    if len(texts) < 2 * WARM_UP * len(turns):
        raise SystemExit(f"The benchmark needs at least {2 * WARM_UP * len(turns)} articles.")
    hands: list[list[str]] = [[] for _ in runs]
    for number, text in zip(cycle(turns), texts):
        hands[number].append(text)
    for hand in hands:
        random.Random(0).shuffle(hand)
    rates = {key: rate(run, hand, WARM_UP) for (key, run), hand in zip(runs.items(), hands, strict=True)}
    lex_rank = rates[LEXRANK, "one a call", 1]
    rows = [[name, how, str(cores), f"{r:,.0f}", f"{r / lex_rank:.1f}"] for (name, how, cores), r in rates.items()]
    listed, single = (len(hand) - WARM_UP for hand in hands[-2:])
    title = f"{listed} articles in a list and {single} singly, of {sum(map(len, texts)) / len(texts):,.0f} characters"
    return f"{title}\n\n{markdown_table(['System', 'Given', 'Cores', 'Articles a second', 'x LexRank'], rows)}"


def time_clusters(clusters: list[Row], models: dict[str, Any]) -> str:
    runs = {LEXRANK: lambda documents: STOCK_LEXRANK("\n\n".join(documents), 250)}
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
    parser.add_argument("--articles", type=int, default=1000, help="the most articles in a list")
    args = parser.parse_args()

    models = {name: pipeline(hf_extsum.TASK, hf_extsum.checkpoint(name), device="cpu") for name in shipped_names()}
    data = Corpora(args.data)
    rows = data.part("cnndm/raw")
    print(time_articles([documents[0] for documents in rows[:20_000]["documents"]], models, args.articles))
    if "2007" in data.years:
        print(f"\n{time_clusters(data.duc('2007'), models)}")


if __name__ == "__main__":
    main()
