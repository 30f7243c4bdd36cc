"""Each kind of figure, from the tables that it is drawn from."""

from collections.abc import Sequence

import pandas as pd

from seedlens.analyses.equivalent import equivalent_seeds
from seedlens.analyses.stability.examples import read_examples
from seedlens.drawing.style import saved_figure
from seedlens.linguistic.feature import BASIC, DEFAULT_MAP
from seedlens.report import complexity_figures, distributions, remedy_figures, word_figures
from seedlens.report.coefficients import draw_coefficients
from seedlens.report.method_figures import draw_methods
from seedlens.storage.layout import FIGURE_FORMATS, Layout
from seedlens.storage.tables import read_table, rows_where


def write_figure(layout: Layout, kind: str, of: Sequence[str]) -> None:
    """`of` is a model and a method, as far as this kind has them."""

    def table(name: str, **where: object) -> pd.DataFrame:
        return rows_where(read_table(layout.table(name)), **dict(zip(("model", "method"), of, strict=False)), **where)

    with saved_figure([layout.figure(kind, *of, suffix=suffix) for suffix in FIGURE_FORMATS]) as figure:
        match kind:
            case "accuracy":
                distributions.draw_accuracy(figure, table("accuracy"), equivalent_seeds(layout.table("subsets"), of[0]))
            case "agreement":
                pairwise_r = table("stability", subset="equivalent")["pairwise_r"]
                distributions.draw_agreement(figure, pairwise_r, table("rounding")["r"])
            case "boxplots":
                word_figures.draw_boxplots(figure, read_examples(layout.examples(*of)))
            case "maps" | "comparison":
                seeds = word_figures.SEEDS_SHOWN if kind == "maps" else 1
                linguistic = layout.linguistic_maps(BASIC, DEFAULT_MAP)
                word_figures.draw_maps(figure, read_examples(layout.examples(*of)), linguistic, seeds)
            case "coefficients":
                draw_coefficients(figure, table("coefficients"))
            case "consensus":
                remedy_figures.draw_consensus(figure, table("consensus_curve"))
            case "clusters":
                # The per-text view has the study's main method, and no other.
                main = next(iter(table("per_text")["method"]), "")
                remedy_figures.draw_clusters(figure, table("clusters", method=main), table("cluster_tags", method=main))
            case "methods":
                stability = table("agreement", subset="equivalent").dropna(subset="pairwise_r")
                draw_methods(figure, stability, table("method_agreement"), table("faithfulness"))
            case "texts":
                distributions.draw_texts(figure, table("per_text"))
            case "complexity":
                complexity_figures.draw_sizes(figure, table("complexity_shares"), table("ground_truth"))
            case "masking":
                complexity_figures.draw_masking(figure, table("masking"))
            case "randomness":
                remedy_figures.draw_randomness(figure, table("randomness"))
            case "tradeoff":
                remedy_figures.draw_tradeoff(figure, table("tradeoff"))
