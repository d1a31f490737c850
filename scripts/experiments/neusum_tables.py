"""What NeuSum's history gains, the poster's two analyses, and what each departure from the paper gains."""

from pathlib import Path
from typing import Any

import numpy as np

from hf_extsum import NeuSumConfig
from hf_extsum.evaluation.plots import plot_report
from hf_extsum.evaluation.protocol import model_system
from hf_extsum.evaluation.report import evaluate_systems
from hf_extsum.evaluation.significance import confidence_interval
from hf_extsum.loading import load_model
from hf_extsum.markdown import percent
from hf_extsum.models.base import ExtractiveModel
from hf_extsum.rouge.scores import METRICS

from .corpora import Corpora
from .neusum_training import SHIPPED, news, train_neusum
from .output import Output, cell
from .runs import scores, train

_PAPER = NeuSumConfig.earlier_defaults
_AUTHORS_ARGUMENTS = {"learning_rate": 1e-3, "per_device_train_batch_size": 64, "warmup_steps": 0}
_DEPARTURES = (
    "count_mentions",
    "multiply_state",
    "normalize_scorer",
    "own_picks",
    "rouge1_weight",
    "temperature",
    "kl_direction",
    "initial_gain",
)
_SIGNS = {"saturation": "Saturation", "history_effect": "History effect", "state_effect": "State effect"}
_DIAGNOSED_ROWS = 200


def report(data: Corpora, work: Path, output: Output) -> None:
    models = {SHIPPED: load_model(SHIPPED)}
    for setting in ("use_overlap", "use_history"):
        name = f"{setting}=false"
        models[name] = train_neusum(data, work / "neusum-history" / name, {setting: False})
    systems = {name: model_system(model) for name, model in models.items()}
    test = data.part("cnndm/sentences", "test")
    records = {r["system"]: r for r in evaluate_systems(systems, test, {}) if r["system"] != "LexRank"}

    rouge2 = {name: scores(system, test)[:, 1] for name, system in systems.items()}
    rows = [
        [
            _label(name),
            cell(100 * records[name][metric]["f1"] for metric in METRICS),
            _margin(rouge2[name] - rouge2["use_history=false"]) if name in list(models)[:2] else "",
            f"{records[name]['words']:.0f}",
        ]
        for name in (*models, "Lead")
    ]
    output.table("neusum-history", ["", "ROUGE-1 / -2 / -L", "ROUGE-2 over no history", "Words"], rows)

    plot_report(list(records.values()), output.images)
    rows = [
        [_label(name), *(percent(share, 1) for share in (*r["precision_at_step"], sum(r["positions"][:3])))]
        for name, r in records.items()
    ]
    output.table("neusum-analyses", ["", "Step 1", "Step 2", "Step 3", "Among the first three"], rows)

    rows = [[_label(name), *_signs(model, data)] for name, model in list(models.items())[:2]]
    output.table("neusum-signs", ["", *_SIGNS.values()], rows)


def report_departures(data: Corpora, work: Path, output: Output) -> None:
    """Short runs, each with one setting put back to its earlier default."""
    variants: dict[str, tuple[dict[str, Any], dict[str, Any]]] = {"The defaults": ({}, {})}
    variants |= {f"{name}={_as_typed(_PAPER[name])}": ({name: _PAPER[name]}, {}) for name in _DEPARTURES}
    variants["The authors' settings"] = _PAPER | {"freeze_embeddings": True}, _AUTHORS_ARGUMENTS
    validation, found, rows = data.part("cnndm/sentences", "validation"), [], []
    for name, (settings, arguments) in variants.items():
        model = train(
            work / "neusum-departures" / name,
            NeuSumConfig().with_settings(settings),
            lambda: [data.part("cnndm/sentences:train[:20000]")],
            glove=data.glove,
            words_from=news(data),
            num_train_epochs=1,
            **arguments,
        )
        found.append(scores(model_system(model), validation))
        change = _margin((found[-1] - found[0])[:, 1]) if settings else ""
        rows.append([_label(name), cell(found[-1].mean(0)), change, *_signs(model, data)[::2]])
    output.table("neusum-departures", ["", "ROUGE-1 / -2 / -L", "Change in ROUGE-2", *[*_SIGNS.values()][::2]], rows)


def _signs(model: ExtractiveModel, data: Corpora) -> list[str]:
    rows = data.part("cnndm/sentences", "validation").select(range(_DIAGNOSED_ROWS))
    signs = model.diagnose(**model.require_processor()(list(rows)))
    return [f"{signs[name]:.3f}" for name in _SIGNS]


def _margin(differences: np.ndarray) -> str:
    low, high = confidence_interval(differences)
    return f"{differences.mean():+.2f} ({low:+.2f} to {high:+.2f})"


def _as_typed(value: object) -> str:
    return f"{value:.3g}" if isinstance(value, float) else str(value).lower()


def _label(name: str) -> str:
    return f"`{name}`" if "=" in name else name
