"""Figures of what might steady explanations: consensus, clusters, held randomness and other recipes."""

from itertools import cycle

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator, PercentFormatter

from seedlens.drawing.colours import BLUE
from seedlens.drawing.style import GREY, SERIES, WIDTH, bars_around, say_why_empty
from seedlens.stats.clusters import FEWEST_MODELS_TO_CLUSTER
from seedlens.stats.consensus import TARGET_R

_SOURCES = {
    "head": "Head's initial values",
    "order": "Order of texts",
    "dropout": "Dropout",
    "all": "All three",
    "rounding": "Rounding alone",
}


def draw_consensus(figure: Figure, curve: pd.DataFrame) -> None:
    if curve.empty:
        say_why_empty(figure)
        return
    figure.set_figheight(2.3 + 0.15 * (curve["method"].nunique() // 2))
    axes = figure.subplots()
    for (method, rows), (colour, marker) in zip(curve.groupby("method"), cycle(SERIES)):
        axes.plot(rows["group"], rows["measured_r"], marker=marker, markersize=4, color=colour, label=method)
        axes.fill_between(rows["group"], rows["low"], rows["high"], color=colour, alpha=0.15, linewidth=0)
    axes.axhline(TARGET_R, color=GREY, linestyle="dashed", linewidth=1, label=f"r = {TARGET_R}")
    axes.set(xscale="log", xlabel="Models in each consensus", ylabel="r between two consensus maps", ylim=(None, 1.01))
    axes.set_xticks(groups := sorted(set(curve["group"])), map(str, groups))
    axes.xaxis.set_minor_locator(NullLocator())
    figure.legend(loc="outside upper center", ncols=2)


def draw_clusters(figure: Figure, seeds: pd.DataFrame, tags: pd.DataFrame) -> None:
    if seeds.empty:
        say_why_empty(figure, f"Clusters need {FEWEST_MODELS_TO_CLUSTER} equivalent models.")
        return
    if len(tags):
        figure.set_figwidth(WIDTH)
    places, *favoured = figure.subplots(1, 1 + bool(len(tags)), squeeze=False)[0]
    order = list(tags.groupby("tag")["relevance"].mean().sort_values().index)
    for (cluster, rows), (colour, marker) in zip(seeds.groupby("cluster"), cycle(SERIES)):
        look = {"color": colour, "marker": marker, "s": 18}
        places.scatter(rows["axis_1"], rows["axis_2"], label=f"cluster {cluster}", **look)
        for axes in favoured:
            own = tags[tags["cluster"] == cluster]
            axes.scatter(own["relevance"], own["tag"].map(order.index), **look)
    for row in seeds.itertuples() if len(seeds) <= 20 else ():
        places.annotate(row.seed, (row.axis_1, row.axis_2), (3, 3), textcoords="offset points", fontsize=7)
    places.set(xlabel="First axis of variation between models", ylabel="Second axis")
    places.set_aspect("equal", adjustable="datalim")
    for axes in favoured:
        axes.set_yticks(range(len(order)), order, fontsize=7)
        axes.axvline(0, color=GREY, linewidth=0.6)
        axes.set_xlabel("Standard deviations above the average word")
    if seeds["cluster"].max() > 1:
        figure.legend(loc="outside upper center", ncols=4)


def draw_randomness(figure: Figure, sources: pd.DataFrame) -> None:
    figure.set_figheight(1.7)
    axes = figure.subplots()
    names = sources["source"].map(_SOURCES)
    axes.barh(names, 1 - sources["pairwise_r"], xerr=bars_around(sources, "pairwise_r", "")[::-1], color=BLUE)
    axes.set(xlabel="Disagreement, 1 − r", xlim=(0, None))
    axes.invert_yaxis()


def draw_tradeoff(figure: Figure, models: pd.DataFrame) -> None:
    figure.set_size_inches(WIDTH, max(3, 0.17 * len(models)))
    axes = figure.subplots()
    for (model, rows), (colour, marker) in zip(models.groupby("model", sort=False), cycle(SERIES)):
        for _, row in rows.groupby("kind", sort=False):
            seeds = row["seeds"].item()
            axes.errorbar(
                row["accuracy"],
                row["r"],
                bars_around(row, "r", "r_"),
                bars_around(row, "accuracy", "accuracy_"),
                fmt=marker,
                color=colour,
                markerfacecolor="white" if seeds > 1 else colour,
                elinewidth=0.5,
                label=model[:30] + (f", consensus of {seeds}" if seeds > 1 else ""),
            )
    axes.set(xlabel="Test accuracy", ylabel="r between two explanations")
    axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    figure.legend(loc="outside right upper")
