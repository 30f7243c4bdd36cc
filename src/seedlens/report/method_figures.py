"""The figure that sets disagreement between seeds beside disagreement between methods, and beside faithfulness."""

from itertools import cycle

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from seedlens.drawing.style import GREY, SERIES, WIDTH, bars_around, draw_matrix, say_why_empty
from seedlens.storage.tables import rows_where


def draw_methods(figure: Figure, stability: pd.DataFrame, between: pd.DataFrame, faithfulness: pd.DataFrame) -> None:
    if stability.empty:
        say_why_empty(figure)
        return
    figure.set_size_inches(WIDTH, 3.1)
    matrix, scatter = figure.subplots(1, 2)
    stability = stability.set_index("method")
    r = pd.DataFrame(index=stability.index, columns=stability.index, dtype=float)
    for row in between.dropna(subset="r").itertuples():
        r.loc[row.method, row.other_method] = r.loc[row.other_method, row.method] = row.r
    for place, method in enumerate(stability.index):
        r.loc[method, method] = stability["pairwise_r"][method]
        matrix.add_patch(Rectangle((place - 0.5, place - 0.5), 1, 1, fill=False, linewidth=1.2, clip_on=False))
    draw_matrix(matrix, r, "{:z.2f}")
    matrix.set_title("r between methods; framed, between seeds", loc="right")
    _draw_faithfulness(scatter, stability, rows_where(faithfulness, measure="comprehensiveness", kind="single"))


def _draw_faithfulness(axes: Axes, stability: pd.DataFrame, scores: pd.DataFrame) -> None:
    if scores.empty:
        axes.set_axis_off()
        return
    for method, (colour, marker) in zip(stability.index, cycle(SERIES)):
        x, y = stability.loc[[method]], rows_where(scores, method=method)
        bars = bars_around(y, "value", "value_"), bars_around(x, "pairwise_r", "pairwise_")
        axes.errorbar(x["pairwise_r"], y["value"], *bars, fmt=marker, color=colour, elinewidth=0.5, label=method)
    chance = rows_where(scores, method="random")["value"].item()
    axes.axhline(chance, color=GREY, linestyle="dashed", linewidth=1, label="random words")
    axes.set(xlabel="r between seeds", ylabel="Comprehensiveness")
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1), fontsize=7, handletextpad=0.3, borderaxespad=0)
