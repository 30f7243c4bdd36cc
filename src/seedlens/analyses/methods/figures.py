"""The figure that sets disagreement between seeds beside disagreement between methods, and beside faithfulness."""

from itertools import cycle

lazy import pandas as pd
lazy from matplotlib.axes import Axes
lazy from matplotlib.figure import Figure
lazy from matplotlib.patches import Rectangle

from seedlens.analyses.figure_kinds import FigureKind, each_model
from seedlens.drawing.colours import GREY
lazy from seedlens.analyses.results import Results
lazy from seedlens.drawing.style import SERIES, WIDTH, bars_around, draw_matrix, say_why_empty
lazy from seedlens.storage.tables import rows_where


def draw_methods(figure: Figure, results: Results, model: str) -> None:
    """Correlations on the left, and faithfulness against stability on the right."""
    stability = results.rows("agreement", model=model, subset="equivalent").dropna(subset="pairwise_r")
    if stability.empty:
        say_why_empty(figure)
        return
    stability = stability.set_index("method")
    faithfulness = results.rows("faithfulness", model=model, measure="comprehensiveness", kind="single")
    figure.set_size_inches(WIDTH, 3.1)
    left, right = figure.subplots(1, 2)
    _draw_correlations(left, stability, results.rows("method_agreement", model=model))
    _draw_faithfulness(right, stability, faithfulness)


def _draw_correlations(axes: Axes, stability: pd.DataFrame, between_methods: pd.DataFrame) -> None:
    r = pd.DataFrame(index=stability.index, columns=stability.index, dtype=float)
    for pair in between_methods.dropna(subset="r").itertuples():
        r.loc[pair.method, pair.other_method] = pair.r
        r.loc[pair.other_method, pair.method] = pair.r
    for place, method in enumerate(stability.index):
        r.loc[method, method] = stability["pairwise_r"][method]
        axes.add_patch(Rectangle((place - 0.5, place - 0.5), 1, 1, fill=False, linewidth=1.2, clip_on=False))
    draw_matrix(axes, r, "{:z.2f}")
    axes.set_title("r between methods; framed, between seeds", loc="right")


def _draw_faithfulness(axes: Axes, stability: pd.DataFrame, faithfulness: pd.DataFrame) -> None:
    if faithfulness.empty:
        axes.set_axis_off()
        return
    for method, (colour, marker) in zip(stability.index, cycle(SERIES)):
        agreement = stability.loc[[method]]
        score = rows_where(faithfulness, method=method)
        axes.errorbar(
            agreement["pairwise_r"],
            score["value"],
            xerr=bars_around(agreement, "pairwise_r", "pairwise_"),
            yerr=bars_around(score, "value", "value_"),
            fmt=marker,
            color=colour,
            elinewidth=0.5,
            label=method,
        )
    chance = rows_where(faithfulness, method="random")["value"].item()
    axes.axhline(chance, color=GREY, linestyle="dashed", linewidth=1, label="random words")
    axes.set(xlabel="r between seeds", ylabel="Comprehensiveness")
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1), fontsize=7, handletextpad=0.3, borderaxespad=0)


FIGURES = [
    FigureKind(
        "methods",
        draw_methods,
        one_for=each_model,
        tables=["agreement", "method_agreement", "faithfulness"],
        when=lambda study: len(study.explain.methods) > 1,
    )
]
