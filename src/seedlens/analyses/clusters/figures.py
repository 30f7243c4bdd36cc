"""The figure of the models' places, and of the parts of speech that each cluster favours."""

from itertools import cycle

lazy import pandas as pd
lazy from matplotlib.axes import Axes
lazy from matplotlib.figure import Figure

from seedlens.analyses.figure_kinds import FigureKind, each_model
from seedlens.drawing.colours import GREY
lazy from seedlens.analyses.results import Results
lazy from seedlens.drawing.style import SERIES, WIDTH, say_why_empty
lazy from seedlens.stats.clusters import FEWEST_MODELS_TO_CLUSTER

_MOST_SEEDS_NAMED = 20


def draw_clusters(figure: Figure, results: Results, model: str) -> None:
    """The clusters by the study's main method. Their parts of speech get a second panel if words are tagged."""
    # The table `per_text` has the main method, and no other.
    method = next(iter(results.rows("per_text", model=model)["method"]), "")
    seeds = results.rows("clusters", model=model, method=method)
    tags = results.rows("cluster_tags", model=model, method=method)
    if seeds.empty:
        say_why_empty(figure, f"Clusters need {FEWEST_MODELS_TO_CLUSTER} equivalent models.")
        return
    if tags.empty:
        _draw_places(figure.subplots(), seeds)
    else:
        figure.set_figwidth(WIDTH)
        left, right = figure.subplots(1, 2)
        _draw_places(left, seeds)
        _draw_tags(right, tags)
    if seeds["cluster"].max() > 1:
        figure.legend(loc="outside upper center", ncols=4)


def _draw_places(axes: Axes, seeds: pd.DataFrame) -> None:
    for (cluster, members), (colour, marker) in zip(seeds.groupby("cluster"), cycle(SERIES)):
        axes.scatter(
            members["axis_1"], members["axis_2"], s=18, color=colour, marker=marker, label=f"cluster {cluster}"
        )
    if len(seeds) <= _MOST_SEEDS_NAMED:
        for row in seeds.itertuples():
            axes.annotate(row.seed, (row.axis_1, row.axis_2), (3, 3), textcoords="offset points", fontsize=7)
    axes.set(xlabel="First axis of variation between models", ylabel="Second axis")
    axes.set_aspect("equal", adjustable="datalim")


def _draw_tags(axes: Axes, tags: pd.DataFrame) -> None:
    order = list(tags.groupby("tag")["relevance"].mean().sort_values().index)
    for (_, rows), (colour, marker) in zip(tags.groupby("cluster"), cycle(SERIES)):
        axes.scatter(rows["relevance"], rows["tag"].map(order.index), s=18, color=colour, marker=marker)
    axes.set_yticks(range(len(order)), order, fontsize=7)
    axes.axvline(0, color=GREY, linewidth=0.6)
    axes.set_xlabel("Standard deviations above the average word")


FIGURES = [FigureKind("clusters", draw_clusters, one_for=each_model, tables=["clusters", "cluster_tags", "per_text"])]
