from pathlib import Path

import typer

from seedlens.analysis.examples import read_examples
from seedlens.layout import FIGURE_FORMATS, Layout
from seedlens.report.distributions import draw_accuracy, draw_agreement
from seedlens.report.style import saved_figure
from seedlens.report.word_figures import draw_boxplots, draw_maps
from seedlens.tables import read_table


def main(results: Path, kind: str, of: list[str]) -> None:
    """`of` is a model and, for figures of explanations, a method."""
    layout = Layout(results)
    key = dict(zip(("model", "method"), of, strict=False))
    with saved_figure([layout.figure(kind, *of, suffix=suffix) for suffix in FIGURE_FORMATS]) as figure:
        if kind == "accuracy":
            equivalent = read_table(layout.tables, "subsets", **key, subset="equivalent")
            draw_accuracy(figure, read_table(layout.tables, "accuracy", **key), equivalent["seed"])
        elif kind == "agreement":
            stability = read_table(layout.tables, "stability", **key, subset="equivalent")
            draw_agreement(figure, stability["pairwise_r"], read_table(layout.tables, "rounding", **key)["r"])
        else:
            {"boxplots": draw_boxplots, "maps": draw_maps}[kind](figure, read_examples(layout.examples(*of)))


typer.run(main)
