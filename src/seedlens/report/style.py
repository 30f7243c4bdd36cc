"""One look for every figure."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure

BLUE, PALE_BLUE, ORANGE, GREY = "#1f63a8", "#b9d4ee", "#c85a00", "#6b7280"
WIDTH = 7.0

_SETTINGS: dict[Any, Any] = {
    "font.size": 9,
    "axes.titlesize": 9,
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
        figure = Figure(figsize=(WIDTH, 2.8), layout="constrained")
        yield figure
        for path in paths:
            figure.savefig(path)


def say_why_empty(figure: Figure) -> None:
    figure.set_figheight(0.6)
    figure.text(0.5, 0.5, "No text has comparable maps from two equivalent models.", ha="center", va="center")
