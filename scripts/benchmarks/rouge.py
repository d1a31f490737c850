"""ROUGE-1, -2 and summary-level -L with stemming, beside `rouge-score`."""

from pathlib import Path

from experiments.corpora import Corpora
from experiments.output import Output

from hf_extsum import compute_rouge

from .timing import fresh, seconds

_PAIRS = 3_000


def report(data: Corpora, work: Path, output: Output) -> None:
    rows = data.part("cnndm/sentences")[:_PAIRS]
    leads = ["\n".join(documents[0][:3]) for documents in rows["documents"]]
    rates = fresh(_time_both, leads, [references[0] for references in rows["references"]])
    cells = [[name, f"{rate:,.0f}", f"{rate / rates['rouge-score']:.1f}"] for name, rate in rates.items()]
    output.table("speed-rouge", ["One core", "Summaries a second", "x rouge-score"], cells)


def _time_both(predictions: list[str], references: list[str]) -> dict[str, float]:
    from rouge_score.rouge_scorer import RougeScorer

    score = RougeScorer(["rouge1", "rouge2", "rougeLsum"], use_stemmer=True).score
    return {
        "`compute_rouge`": len(predictions) / seconds(compute_rouge, predictions, references),
        "rouge-score": len(predictions) / seconds(list, map(score, references, predictions)),
    }
