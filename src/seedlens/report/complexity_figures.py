"""Figures of key sets: their sizes, and the classes that masking leads to."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from seedlens.drawing.colours import BLUE, ORANGE
from seedlens.drawing.style import PALE_BLUE, WIDTH, draw_matrix, say_why_empty

_MOST_CLASSES = 8
_NO_MODEL = "No seed learned, so no key sets are shown."


def draw_sizes(figure: Figure, shares: pd.DataFrame, truth: pd.DataFrame) -> None:
    """A panel for each predicted class, and one for the ground truth."""
    if shares.empty:
        say_why_empty(figure, _NO_MODEL)
        return
    labels = shares.groupby("label")["decisions"].first().nlargest(_MOST_CLASSES).sort_index().index
    panels = len(labels) + bool(len(truth))
    rows = -(-panels // 3)
    figure.set_size_inches(WIDTH, 0.5 + 1.8 * rows)
    grid = figure.subplots(rows, min(3, panels), sharey=True, squeeze=False).ravel()
    for axes, label in zip(grid, labels, strict=False):
        own = shares[shares["label"] == label]
        sizes, apart = own["words"].astype(str), own["share_as_masked"]
        other = own["share"] - apart
        handles = [
            axes.bar(sizes, other, color=BLUE, label="the fully masked text gets another class"),
            axes.bar(sizes, apart, bottom=other, color=PALE_BLUE, hatch="///", ec=BLUE, label="it gets this class"),
            axes.vlines(sizes, own["lowest"], own["highest"], color="black", linewidth=1, label="range over seeds"),
        ]
        axes.set(title=f"Classed as {label[:20]}", ylim=(0, 1.02), xlabel="Words in the key set")
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    if len(truth):
        _draw_truth(grid[len(labels)], truth)
    for axes in grid[panels:]:
        axes.set_axis_off()
    figure.legend(handles=handles, loc="outside upper center", ncols=3)


def _draw_truth(axes: Axes, truth: pd.DataFrame) -> None:
    bars = (-0.2, "key_set_size", BLUE, "found"), (0.2, "true_size", ORANGE, "ground truth")
    for shift, column, colour, name in bars:
        counts = np.bincount(truth[column].fillna(3).clip(upper=3).astype(int), minlength=4)[1:]
        axes.bar(np.arange(3) + shift, counts / len(truth), 0.4, color=colour, label=name)
    axes.set_xticks(range(3), ["1", "2", "more or none"])
    axes.set(title=f"{len(truth)} short texts, seed {truth['seed'].iloc[0]}", xlabel="Words in the key set")
    axes.legend(loc="best", fontsize=7)


def draw_masking(figure: Figure, masking: pd.DataFrame) -> None:
    if masking.empty:
        say_why_empty(figure, _NO_MODEL)
        return
    common = masking.groupby("label")["decisions"].sum().nlargest(_MOST_CLASSES).index
    after = common.union(masking.groupby("label_after")["decisions"].sum().nlargest(2).index)
    figure.set_size_inches(WIDTH, 1.4 + 0.28 * len(common))
    for axes, (masked, rows) in zip(figure.subplots(1, 2), masking.groupby("masked", sort=False), strict=True):
        shares = rows.pivot(index="label", columns="label_after", values="share")
        draw_matrix(axes, shares.reindex(index=sorted(common), columns=sorted(after)).fillna(0), "{:.0%}")
        axes.set(title=f"Masking {'the ' * (masked == 'key set')}{masked}", xlabel="Class after", ylabel="Class before")
