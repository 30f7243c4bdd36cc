"""The figure of the disagreement that each source of randomness causes."""

lazy from matplotlib.figure import Figure

from seedlens.analyses.figure_kinds import FigureKind, whole_study
from seedlens.drawing.colours import BLUE
lazy from seedlens.analyses.results import Results
lazy from seedlens.drawing.style import bars_around

_SOURCES = {
    "head": "Head's initial values",
    "order": "Order of texts",
    "dropout": "Dropout",
    "all": "All three",
    "rounding": "Rounding alone",
}


def draw_randomness(figure: Figure, results: Results) -> None:
    """A bar for each source."""
    sources = results.rows("randomness")
    figure.set_figheight(1.7)
    axes = figure.subplots()
    below, above = bars_around(sources, "pairwise_r", "")
    # The bars show 1 - r, which turns each interval round.
    axes.barh(sources["source"].map(_SOURCES), 1 - sources["pairwise_r"], xerr=[above, below], color=BLUE)
    axes.set(xlabel="Disagreement, 1 − r", xlim=(0, None))
    axes.invert_yaxis()


FIGURES = [
    FigureKind(
        "randomness",
        draw_randomness,
        one_for=whole_study,
        tables=["randomness"],
        when=lambda study: study.randomness.seeds > 0,
    )
]
