"""Figures of key sets: their sizes, and the classes that masking leads to."""

import math

lazy import numpy as np
lazy import pandas as pd
lazy from matplotlib.axes import Axes
lazy from matplotlib.figure import Figure
lazy from matplotlib.ticker import PercentFormatter

from seedlens.analyses.figure_kinds import FigureKind, each_model
from seedlens.drawing.colours import BLUE, ORANGE, PALE_BLUE
lazy from seedlens.analyses.results import Results
lazy from seedlens.drawing.style import WIDTH, draw_matrix, say_why_empty
lazy from seedlens.settings.study import StudySettings

_MOST_CLASSES = 8
_PANELS_ACROSS = 3
_NO_MODEL = "No seed learned, so no key sets are shown."


def has_key_sets(study: StudySettings) -> bool:
    return study.complexity.texts > 0


def draw_sizes(figure: Figure, results: Results, model: str) -> None:
    """The sizes of key sets, in a panel for each predicted class and one for the ground truth."""
    shares = results.rows("complexity_shares", model=model)
    truth = results.rows("ground_truth", model=model)
    if shares.empty:
        say_why_empty(figure, _NO_MODEL)
        return
    labels = shares.groupby("label")["decisions"].first().nlargest(_MOST_CLASSES).sort_index().index
    panels = len(labels) if truth.empty else len(labels) + 1
    rows = math.ceil(panels / _PANELS_ACROSS)
    figure.set_size_inches(WIDTH, 0.5 + 1.8 * rows)
    grid = figure.subplots(rows, min(_PANELS_ACROSS, panels), sharey=True, squeeze=False).ravel()
    for axes, label in zip(grid, labels, strict=False):
        own = shares[shares["label"] == label]
        sizes = own["words"].astype(str)
        as_masked = own["share_as_masked"]
        other = own["share"] - as_masked
        handles = [
            axes.bar(sizes, other, color=BLUE, label="the fully masked text gets another class"),
            axes.bar(sizes, as_masked, bottom=other, color=PALE_BLUE, hatch="///", ec=BLUE, label="it gets this class"),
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
    places = np.arange(3)
    axes.bar(places - 0.2, _size_shares(truth["key_set_size"]), 0.4, color=BLUE, label="found")
    axes.bar(places + 0.2, _size_shares(truth["true_size"]), 0.4, color=ORANGE, label="ground truth")
    axes.set_xticks(places, ["1", "2", "more or none"])
    axes.set(title=f"{len(truth)} short texts, seed {truth['seed'].iloc[0]}", xlabel="Words in the key set")
    axes.legend(loc="best", fontsize=7)


def _size_shares(sizes: pd.Series) -> pd.Series:
    """The shares of texts whose key set has one word, two, and more or none."""
    return sizes.fillna(3).clip(upper=3).value_counts(normalize=True).reindex([1, 2, 3], fill_value=0)


def draw_masking(figure: Figure, results: Results, model: str) -> None:
    """The classes before and after masking the key set, and the whole text."""
    masking = results.rows("masking", model=model)
    if masking.empty:
        say_why_empty(figure, _NO_MODEL)
        return
    before = masking.groupby("label")["decisions"].sum().nlargest(_MOST_CLASSES).index
    after = before.union(masking.groupby("label_after")["decisions"].sum().nlargest(2).index)
    figure.set_size_inches(WIDTH, 1.4 + 0.28 * len(before))
    for axes, (masked, rows) in zip(figure.subplots(1, 2), masking.groupby("masked", sort=False), strict=True):
        shares = rows.pivot(index="label", columns="label_after", values="share")
        draw_matrix(axes, shares.reindex(index=sorted(before), columns=sorted(after)).fillna(0), "{:.0%}")
        title = "Masking the key set" if masked == "key set" else f"Masking {masked}"
        axes.set(title=title, xlabel="Class after", ylabel="Class before")


FIGURES = [
    FigureKind(
        "complexity", draw_sizes, one_for=each_model, tables=["complexity_shares", "ground_truth"], when=has_key_sets
    ),
    FigureKind("masking", draw_masking, one_for=each_model, tables=["masking"], when=has_key_sets),
]
