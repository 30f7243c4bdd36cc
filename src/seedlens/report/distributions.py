"""Figures of accuracy over seeds, and of agreement over texts."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from seedlens.analyses.per_text.tables import TRAITS
from seedlens.drawing.colours import BLUE, ORANGE
from seedlens.drawing.style import GREY, WIDTH, say_why_empty


def draw_accuracy(figure: Figure, accuracy: pd.DataFrame, equivalent_seeds: list[int]) -> None:
    """One dot for each seed and split."""
    splits = list(accuracy["split"].unique())
    figure.set_figheight(1.0 + 0.45 * len(splits))
    axes = figure.subplots()
    # Equal accuracies are fanned out, so that every seed shows.
    ties = accuracy.groupby(["split", "accuracy"])["seed"]
    offsets = (ties.cumcount() - (ties.transform("size") - 1) / 2) * min(0.16, 0.7 / ties.size().max())
    heights = accuracy["split"].map(splits.index) + offsets
    inside = accuracy["seed"].isin(equivalent_seeds)
    for chosen, colour, marker, name in ((inside, BLUE, "o", "equivalent seed"), (~inside, ORANGE, "x", "other seed")):
        if chosen.any():
            axes.scatter(accuracy["accuracy"][chosen], heights[chosen], s=18, c=colour, marker=marker, label=name)
    rows = np.arange(len(splits))
    majority = accuracy.groupby("split", sort=False)["majority_share"].first()
    axes.vlines(majority, rows - 0.35, rows + 0.35, colors=GREY, linestyles="dashed", label="largest class's share")
    axes.set_yticks(rows, splits)
    axes.set(xlabel="Accuracy", ylim=(len(splits) - 0.5, -0.5))
    axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    figure.legend(loc="outside upper center", ncols=2)


def draw_agreement(figure: Figure, pairwise_r: pd.Series, rounding_r: pd.Series) -> None:
    """A histogram over texts, between chance and the noise floor."""
    if pairwise_r.dropna().empty:
        say_why_empty(figure)
        return
    axes = figure.subplots()
    lowest = min(-0.1, np.floor(pairwise_r.min() * 10) / 10)
    axes.hist(
        pairwise_r.dropna(), np.linspace(lowest, 1, round((1 - lowest) * 20) + 1).tolist(), color=BLUE, ec="white"
    )
    axes.axvline(0, color=GREY, linestyle="dashed", label="chance")
    axes.axvline(pairwise_r.mean(), color="black", label=f"mean, {pairwise_r.mean():.2f}")
    if rounding_r.notna().any():
        axes.axvline(
            rounding_r.mean(), color=ORANGE, linestyle="dotted", label=f"rounding alone, {rounding_r.mean():.2f}"
        )
    axes.set(xlabel="Mean r between two models' maps of a text", ylabel="Texts")
    axes.locator_params(axis="y", integer=True)
    figure.legend(loc="outside upper center", ncols=2)


def draw_texts(figure: Figure, texts: pd.DataFrame) -> None:
    """Each text's agreement against each of its traits."""
    if texts.empty:
        say_why_empty(figure)
        return
    figure.set_size_inches(WIDTH, 2.2)
    traits = [trait for trait in TRAITS if texts[trait].notna().any()]
    grid = figure.subplots(1, len(traits), sharey=True)
    for axes, trait in zip(grid, traits, strict=True):
        axes.scatter(texts[trait], texts["pairwise_r"], s=8, color=BLUE, alpha=0.5, linewidths=0)
        axes.set_xlabel(TRAITS[trait])
        axes.locator_params(axis="x", nbins=4)
    grid[0].set_ylabel("r between seeds")
