"""A report as Markdown tables."""

from ..markdown import markdown_table, percent
from ..rouge.scores import METRICS
from .report import STEPS, Record

_PLACES = {"1": (0, 1), "2": (1, 2), "3": (2, 3), "1-3": (0, 3), "4-10": (3, 10), "11-20": (10, 20), "21+": (20, None)}


def format_report(records: list[Record]) -> str:
    measure = records[0]["measure"]

    def score(values: Record) -> str:
        return f"{percent(values[measure])} ({'-'.join(map(percent, values['interval']))})"

    rouge = [[r["system"], *(score(r[metric]) for metric in METRICS), f"{r['words']:.0f}"] for r in records]
    steps = [[r["system"], *(percent(share, 1) for share in r["precision_at_step"])] for r in records]
    places = [[r["system"], *(percent(sum(r["positions"][a:b]), 1) for a, b in _PLACES.values())] for r in records]
    names = [r["system"] for r in records]
    tests = [
        [r["system"], other, *("" if p[metric] is None else f"{p[metric]:.3f}" for metric in METRICS)]
        for number, r in enumerate(records)
        for other, p in r.get("p_values", {}).items()
        if other in names[number:]
    ]
    sections = [
        f"ROUGE {'F1' if measure == 'f1' else measure} on {records[0]['rows']:,} rows, with 95% confidence intervals",
        markdown_table(["System", "ROUGE-1", "ROUGE-2", "ROUGE-L", "Words"], rouge),
        "Paired t-tests: two-tailed p-values",
        markdown_table(["System", "Against", "ROUGE-1", "ROUGE-2", "ROUGE-L"], tests),
        "Precision at step t: how often the choice is in the oracle's summary (%)",
        markdown_table(["System", *(f"Step {step + 1}" for step in range(STEPS))], steps),
        "Positions of the chosen sentences in their document (%)",
        markdown_table(["System", *_PLACES], places),
    ]
    return "\n\n".join(sections)
