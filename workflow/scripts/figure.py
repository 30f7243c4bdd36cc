from pathlib import Path

import typer

from seedlens.analysis.equivalence import equivalent_seeds
from seedlens.analysis.examples import read_examples
from seedlens.layout import FIGURE_FORMATS, Layout
from seedlens.linguistic.feature import BASIC, DEFAULT_MAP
from seedlens.report.coefficients import draw_coefficients
from seedlens.report.distributions import draw_accuracy, draw_agreement
from seedlens.report.style import saved_figure
from seedlens.report.word_figures import SEEDS_SHOWN, draw_boxplots, draw_maps
from seedlens.tables import read_table


def main(results: Path, kind: str, of: list[str]) -> None:
    """`of` is a model and, for figures of explanations, a method."""
    layout = Layout(results)
    key = dict(zip(("model", "method"), of, strict=False))
    with saved_figure([layout.figure(kind, *of, suffix=suffix) for suffix in FIGURE_FORMATS]) as figure:
        if kind == "accuracy":
            draw_accuracy(figure, read_table(layout.tables, "accuracy", **key), equivalent_seeds(layout.tables, of[0]))
        elif kind == "agreement":
            stability = read_table(layout.tables, "stability", **key, subset="equivalent")
            draw_agreement(figure, stability["pairwise_r"], read_table(layout.tables, "rounding", **key)["r"])
        elif kind == "coefficients":
            draw_coefficients(figure, read_table(layout.tables, "coefficients", **key))
        elif kind == "boxplots":
            draw_boxplots(figure, read_examples(layout.examples(*of)))
        else:
            seeds = SEEDS_SHOWN if kind == "maps" else 1
            draw_maps(figure, read_examples(layout.examples(*of)), layout.linguistic_maps(BASIC, DEFAULT_MAP), seeds)


typer.run(main)
