"""A report's analyses as pictures."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .report import ORACLE, POSITIONS, STEPS, Record


@contextmanager
def chart(path: Path, x_label: str, y_label: str) -> Iterator[Axes]:
    """Axes that are saved on leaving. No window opens, and pyplot's global state is untouched."""
    figure = Figure(figsize=(6.4, 3.8), layout="constrained")
    axes = figure.subplots()
    axes.set(xlabel=x_label, ylabel=y_label)
    axes.spines[["top", "right"]].set_visible(False)
    yield axes
    path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(path, dpi=110)


def draw_lines(axes: Axes, x: Sequence[float], series: Mapping[str, Sequence[float | None]]) -> None:
    """Draws shares as percentages."""
    lines = [
        axes.plot(x, 100 * np.array(values, dtype=float), marker="o", markersize=3)[0] for values in series.values()
    ]
    axes.legend(lines, [name.replace("$", r"\$") for name in series], frameon=False)


def plot_report(records: list[Record], folder: Path) -> None:
    with chart(folder / "precision_at_step.png", "Step", "Choices in the oracle's summary (%)") as axes:
        precision = {record["system"]: record["precision_at_step"] for record in records if record["system"] != ORACLE}
        draw_lines(axes, range(1, STEPS + 1), precision)
        axes.set(xticks=range(1, STEPS + 1), ylim=(0, None))
    with chart(folder / "positions.png", "Position in the document", "Chosen sentences (%)") as axes:
        draw_lines(axes, range(1, POSITIONS + 1), {r["system"]: r["positions"][:POSITIONS] for r in records})
