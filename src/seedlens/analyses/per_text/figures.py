"""The figure of each text's stability against its traits."""

lazy from matplotlib.figure import Figure

from seedlens.analyses.figure_kinds import FigureKind, each_model
from seedlens.drawing.colours import BLUE
lazy from seedlens.analyses.per_text.tables import TRAITS
lazy from seedlens.analyses.results import Results
lazy from seedlens.drawing.style import WIDTH, say_why_empty


def draw_texts(figure: Figure, results: Results, model: str) -> None:
    """A panel for each trait, with a dot for each text."""
    texts = results.rows("per_text", model=model)
    if texts.empty:
        say_why_empty(figure)
        return
    figure.set_size_inches(WIDTH, 2.2)
    traits = [trait for trait in TRAITS if texts[trait].notna().any()]
    panels = figure.subplots(1, len(traits), sharey=True)
    for axes, trait in zip(panels, traits, strict=True):
        axes.scatter(texts[trait], texts["pairwise_r"], s=8, color=BLUE, alpha=0.5, linewidths=0)
        axes.set_xlabel(TRAITS[trait])
        axes.locator_params(axis="x", nbins=4)
    panels[0].set_ylabel("r between seeds")


FIGURES = [FigureKind("texts", draw_texts, one_for=each_model, tables=["per_text"])]
