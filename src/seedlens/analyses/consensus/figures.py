"""The figure of how a consensus steadies as it takes in more seeds."""

from itertools import cycle

lazy from matplotlib.figure import Figure
lazy from matplotlib.ticker import NullLocator

from seedlens.analyses.figure_kinds import FigureKind, each_model
from seedlens.drawing.colours import GREY
lazy from seedlens.analyses.results import Results
lazy from seedlens.drawing.style import SERIES, say_why_empty
lazy from seedlens.stats.consensus import TARGET_R


def draw_consensus(figure: Figure, results: Results, model: str) -> None:
    """A curve for each method: the correlation between two consensus maps, against the models in each."""
    curves = results.rows("consensus_curve", model=model)
    if curves.empty:
        say_why_empty(figure)
        return
    figure.set_figheight(2.3 + 0.15 * (curves["method"].nunique() // 2))
    axes = figure.subplots()
    for (method, curve), (colour, marker) in zip(curves.groupby("method"), cycle(SERIES)):
        axes.plot(curve["group"], curve["measured_r"], marker=marker, markersize=4, color=colour, label=method)
        axes.fill_between(curve["group"], curve["low"], curve["high"], color=colour, alpha=0.15, linewidth=0)
    axes.axhline(TARGET_R, color=GREY, linestyle="dashed", linewidth=1, label=f"r = {TARGET_R}")
    axes.set(xscale="log", xlabel="Models in each consensus", ylabel="r between two consensus maps", ylim=(None, 1.01))
    sizes = sorted(set(curves["group"]))
    axes.set_xticks(sizes, map(str, sizes))
    axes.xaxis.set_minor_locator(NullLocator())
    figure.legend(loc="outside upper center", ncols=2)


FIGURES = [FigureKind("consensus", draw_consensus, one_for=each_model, tables=["consensus_curve"])]
