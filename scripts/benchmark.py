"""Times raw text to summary, for the shipped models and their peers in one run.

python scripts/benchmark.py --data DATA

Every timing has articles of its own, dealt from the data by length, so no text is timed after the process has
seen it and every timing gets the same mix of lengths.
"""

import argparse
import os
import time
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import torch
from peers import LEXRANK, PEERS
from transformers import pipeline

import hf_extsum
from hf_extsum.data.corpus import choose_split, load_part
from hf_extsum.evaluation.tables import markdown_table
from hf_extsum.hub.shipped import shipped_names

WARM_UP = 20

Run = Callable[[list[Any]], Iterable[Any]]


def rate(run: Run, inputs: list[Any], warm_up: int) -> float:
    """Inputs a second."""
    list(run(inputs[:warm_up]))
    start = time.perf_counter()
    list(run(inputs[warm_up:]))
    return (len(inputs) - warm_up) / (time.perf_counter() - start)


def time_articles(texts: list[str], models: dict[str, Any], most: int) -> str:
    runs: dict[tuple[str, str, int], Run] = {
        (name, "one a call", 1): partial(map, peer) for name, peer in PEERS.items()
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


def main() -> None:
    root = os.environ.get("HF_EXTSUM_DATA")
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", default=root and f"{root}/cnndm/raw", required=not root, help="raw news articles")
    parser.add_argument("--articles", type=int, default=500, help="the most articles for each timing")
    args = parser.parse_args()

    models = {name: pipeline(hf_extsum.TASK, hf_extsum.checkpoint(name), device="cpu") for name in shipped_names()}
    rows = choose_split(load_part(args.data), args.data, "train", "test")
    print(time_articles([documents[0] for documents in rows[:20_000]["documents"]], models, args.articles))


if __name__ == "__main__":
    main()
