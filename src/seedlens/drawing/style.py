"""One look for every figure."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from seedlens.drawing.colours import BLUE, ORANGE
from seedlens.stats.arrays import Floats
from seedlens.storage.atomic import atomic

PALE_BLUE, GREY = "#b9d4ee", "#6b7280"
# Okabe and Ito's hues, each with a shape of its own, so that colour is never the only cue.
SERIES = list(zip([BLUE, ORANGE, "#009e73", "#cc79a7", "#000000", "#56b4e9", "#e69f00", GREY], "osD^vPX*", strict=True))
COLUMN, WIDTH = 3.3, 7.0  # inches: one column of a paper, and both

_SETTINGS: dict[Any, Any] = {
    "font.size": 8,
    "axes.titlesize": 8,
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "savefig.dpi": 200,
    "text.parse_math": False,  # a word between dollar signs is a word
    "svg.fonttype": "none",  # lets the browser draw scripts that matplotlib's font lacks
    "svg.hashsalt": "seedlens",
    "pdf.fonttype": 42,
}


@contextmanager
def saved_figure(paths: Sequence[Path]) -> Iterator[Figure]:
    with matplotlib.rc_context(_SETTINGS):
        figure = Figure(figsize=(COLUMN, 2.5), layout="constrained")
        yield figure
        for path in paths:
            with atomic(path) as partial:
                figure.savefig(partial)


def say_why_empty(figure: Figure, reason: str = "No text has comparable maps from two equivalent models.") -> None:
    figure.set_size_inches(WIDTH, 0.6)
    figure.text(0.5, 0.5, reason, ha="center", va="center")


def bars_around(rows: pd.DataFrame, column: str, prefix: str) -> Floats:
    """Error bars, from the columns `prefix` + `low` and `high`. A missing interval draws none."""
    return np.nan_to_num(np.abs(rows[[f"{prefix}low", f"{prefix}high"]].to_numpy(float).T - rows[column].to_numpy()))


def draw_matrix(axes: Axes, values: pd.DataFrame, number_format: str) -> None:
    """Values up to 1, each written in its cell."""
    axes.imshow(values.to_numpy(float), cmap="Blues", vmin=0, vmax=1.8, aspect="auto")
    for (row, column), value in np.ndenumerate(values.to_numpy(float)):
        axes.text(column, row, "" if np.isnan(value) else number_format.format(value), ha="center", va="center", size=7)
    names = [name[:20] for name in values.columns]
    slanted: dict[str, Any] = {"rotation": 35, "ha": "right", "rotation_mode": "anchor"}
    axes.set_xticks(range(len(names)), names, **slanted if len("".join(names)) > 24 else {})
    axes.set_yticks(range(len(values)), [name[:20] for name in values.index])
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
