"""The SRSum paper's tables and figures, what each departure from it gains, and how the shipped model uses a query."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from hf_extsum.evaluation import baselines
from hf_extsum.evaluation.plots import chart, draw_lines
from hf_extsum.evaluation.protocol import model_system
from hf_extsum.evaluation.significance import paired_p_value
from hf_extsum.loading import load_model
from hf_extsum.models.srsum.surface import SURFACE_FEATURES, surface_features
from hf_extsum.text.batch import encode
from hf_extsum.text.vocabulary import STEMS_ONLY

from . import srsum_paper as paper
from .corpora import Corpora, without
from .output import Output, cell
from .runs import remembered, scores
from .srsum_folds import DEPARTURES, Fold, development_fold, paper_folds

# How many seeds each variant is trained with.
_MAIN = {"SFSum": 5, "without all relations": 5, "SRSum": 5}
_ABLATIONS = {
    "without all relations": 5,
    **dict.fromkeys(["without CSRSum", "without TSRSum", "without QSRSum"], 2),
    **dict.fromkeys(["without the matches", "without the relations' networks"], 2),
}
_DEVELOPMENT = dict.fromkeys(DEPARTURES, 2) | {"with AdaGrad and 20 sentences a step": 1}

_BASELINES = {"Lead": baselines.lead, "LexRank": baselines.lex_rank, "Upper bound": baselines.upper_bound}
_PAPERS_NAMES = {"without all relations": "SFSum+PriorSum"}
_SIGNS = {"saturation": "Saturation", "sentence_cosine": "Cosine", "word_entropy": "Entropy"}
_NOVELTIES = [0, 0.2, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9]


def report(data: Corpora, work: Path, output: Output) -> None:
    folds = paper_folds(data, work)
    _main(folds, output)
    _ablations(folds, output)
    _departures(development_fold(data, work), output)
    _queries(data, output)
    _correlations(folds, output)
    _novelty_plot(folds, output)


def _runs(fold: Fold, variant: str, seeds: int) -> np.ndarray:
    """[seeds, clusters, ROUGE-1 and ROUGE-2]"""
    return np.array([fold.result(variant, seed)["scores"] for seed in range(seeds)])[..., :2]


def _main(folds: Mapping[str, Fold], output: Output) -> None:
    """Tables 6 and 7."""
    means = {
        name: [
            np.mean(remembered(fold.folder / f"{name}.json", partial(scores, system, fold.test_rows)), 0)[:2]
            for fold in folds.values()
        ]
        for name, system in zip(_BASELINES, map(baselines.as_system, _BASELINES.values()), strict=True)
    }
    bound = means.pop("Upper bound")
    for variant, seeds in _MAIN.items():
        means[_PAPERS_NAMES.get(variant, variant)] = [_runs(f, variant, seeds).mean((0, 1)) for f in folds.values()]
    rows = []
    for name, own in (means | {"Upper bound": bound}).items():
        rows += [[name, *map(cell, own), cell(np.mean(own, 0))], [*paper.row(paper.SCORES, name, list(folds)), ""]]
    output.table("srsum-main", ["", *folds, "Mean"], rows)


def _ablations(folds: Mapping[str, Fold], output: Output) -> None:
    """Table 8. The standard error pools the seeds' spread of both models, since two seeds say little of their own."""
    rows = []
    for variant, seeds in ({"SFSum": _MAIN["SFSum"]} | _ABLATIONS).items():
        own = {year: fold for year, fold in folds.items() if fold.has_queries or "QSR" not in variant}
        full = [_runs(fold, "SRSum", _MAIN["SRSum"])[..., 1] for fold in own.values()]
        less = [_runs(fold, variant, seeds)[..., 1] for fold in own.values()]
        losses = {year: a.mean() - b.mean() for year, a, b in zip(own, full, less, strict=True)}
        p_value = paired_p_value(*(np.concatenate([runs.mean(0) for runs in side]) for side in (full, less)))
        error = _standard_error(*(np.mean([runs.mean(1) for runs in side], 0) for side in (full, less)))
        by_year = [f"{losses[year]:.2f}" if year in own else "" for year in folds]
        mean = f"{np.mean(list(losses.values())):.2f} ± {error:.2f}"
        shown = "" if p_value is None else "< 0.001" if p_value < 0.001 else f"{p_value:.3f}"
        rows.append(["SFSum alone" if variant == "SFSum" else variant, str(seeds), *by_year, mean, shown])
        if variant in paper.LOSSES:
            label, *figures = paper.row(paper.LOSSES, variant, list(folds))
            rows.append([label, "", *figures, "", ""])
    output.table("srsum-ablations", ["", "Seeds", *folds, "Mean", "p"], rows)


def _standard_error(a: Sequence[float], b: Sequence[float]) -> float:
    """Of the difference between two means."""
    variance = (len(a) * np.var(a) + len(b) * np.var(b)) / (len(a) + len(b) - 2)
    return float(np.sqrt(variance * (1 / len(a) + 1 / len(b))))


def _departures(fold: Fold, output: Output) -> None:
    rows = []
    for variant, seeds in _DEVELOPMENT.items():
        results = [fold.result(variant, seed) for seed in range(seeds)]
        fit = np.mean([result["correlation"] for result in results])
        signs = [[result["signs"][name] for result in results if name in result["signs"]] for name in _SIGNS]
        shown = [f"{round(float(np.mean(values)), 2) + 0:.2f}" if values else "" for values in signs]
        rows.append([variant, f"{_runs(fold, variant, seeds)[..., 1].mean():.2f}", f"{fit:.3f}", *shown])
    output.table("srsum-departures", ["", "ROUGE-2", "r", *_SIGNS.values()], rows)


def _queries(data: Corpora, output: Output) -> None:
    system, rows = model_system(load_model("srsum-duc-query")), data.duc("2007")
    wrong = [{**row, "query": other["query"]} for row, other in zip(rows, rows[1:] + rows[:1], strict=True)]
    sets = {"Its own query": rows, "No query": without("query", rows), "The next topic's query": wrong}
    output.table(
        "srsum-queries", ["", *sets], [["DUC 2007", *(cell(scores(system, own).mean(0)[:2]) for own in sets.values())]]
    )


def _sentences(fold: Fold) -> np.ndarray:
    """[6, sentences] The four surface features, SRSum's score, and ROUGE-2 scaled within each cluster."""
    features = surface_features(encode(STEMS_ONLY, fold.sources))
    return np.column_stack([features, fold.predictions(fold.model("SRSum", 0)), fold.truth]).T


def _correlations(folds: Mapping[str, Fold], output: Output) -> None:
    """Table 9 and Figure 10."""
    sentences = {year: _sentences(fold) for year, fold in folds.items()}
    rows = []
    for number, name in enumerate([*SURFACE_FEATURES, "SRSum"]):
        rows.append([name, *(f"{np.corrcoef(values[number], values[-1])[0, 1]:.2f}" for values in sentences.values())])
        rows.append(paper.row(paper.CORRELATIONS, name, list(folds)))
    output.table("srsum-correlations", ["", *folds], rows)

    *features, predicted, truth = (values := sentences["2004"])[:, values[-1].argsort()]
    figure = Figure(figsize=(9, 2.7), layout="constrained")
    panels = figure.subplots(1, 4, sharey=True)
    for axes, name, feature in zip(panels, SURFACE_FEATURES, features, strict=True):
        points = axes.scatter(feature, predicted, c=truth, s=2, cmap="Blues", vmin=-0.2)
        axes.set(xlabel=f"1 / {name}" if name in ("length", "position") else f"mean {name}")
    panels[0].set(ylabel="SRSum's score")
    figure.colorbar(points, label="ROUGE-2, scaled").ax.set_ylim(0, 1)
    output.images.mkdir(parents=True, exist_ok=True)
    figure.savefig(output.images / "srsum_features.png", dpi=100)


def _novelty_plot(folds: Mapping[str, Fold], output: Output) -> None:
    """Figure 11. It is drawn on the test years, and lambda is not chosen from it."""

    def sweep(fold: Fold) -> list[float]:
        model, curve = fold.model("SRSum", 0), []
        for model.config.novelty in _NOVELTIES:
            curve.append(fold.scores(model)[:, 1].mean() / 100)
        return curve

    curves = {
        f"DUC {year}": remembered(fold.folder / "lambda.json", partial(sweep, fold)) for year, fold in folds.items()
    }
    with chart(output.images / "srsum_lambda_rouge2.png", "lambda", "ROUGE-2 recall") as axes:
        draw_lines(axes, _NOVELTIES, curves)
