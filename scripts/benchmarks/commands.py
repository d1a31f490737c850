"""The command line: its start-up, and a corpus run beside a list of the same rows."""

import json
import sys
import tempfile
from pathlib import Path
from statistics import median

from experiments.corpora import Corpora
from experiments.output import Output

from hf_extsum.hub.shipped import DEFAULT

from .timing import fresh, load, raw_articles, run_command, seconds

_ROWS = 20_000
_COMMAND = sys.executable, "-m", "hf_extsum", "summarize"


def report(data: Corpora, work: Path, output: Output) -> None:
    texts = raw_articles(data, 5_000)
    texts += ["\n\n".join(row[0]) for row in data.part("cnndm/sentences")[: _ROWS - len(texts)]["documents"]]
    with tempfile.TemporaryDirectory() as name:
        (article := Path(name, "article.txt")).write_text(texts[0], "utf-8")
        importing = sys.executable, "-c", "from transformers import pipeline"
        pairs = [(run_command(*importing), run_command(*_COMMAND, article)) for _ in range(3)]
        runs = []
        for size in (1, len(texts)):
            (corpus := Path(name, f"{size}.jsonl")).write_text(
                "".join(f"{json.dumps({'text': t})}\n" for t in texts[:size])
            )
            runs.append(run_command(*_COMMAND, "--corpus", corpus, "--output", Path(name, f"{size}.out")))
    imported, started = (median(taken for taken, _ in side) for side in zip(*pairs, strict=True))
    listed, rate = fresh(_list_rate, texts), len(texts) / (runs[1][0] - runs[0][0])
    rows = [
        ["`from transformers import pipeline`", f"{imported:.2f} s", "", str(pairs[0][0][1])],
        ["`hf-extsum summarize FILE`", f"{started:.2f} s", f"{started / imported:.2f} x", str(pairs[0][1][1])],
        [f"A list of {len(texts):,} articles", f"{listed:,.0f} a second", "", ""],
        ["`--corpus` on them, after start-up", f"{rate:,.0f} a second", f"{rate / listed:.0%}", str(runs[1][1])],
    ]
    output.table("speed-commands", ["CoverSum", "Time or rate", "Of the row above", "Peak MB"], rows)


def _list_rate(texts: list[str]) -> float:
    return len(texts) / seconds(load(DEFAULT), texts)
