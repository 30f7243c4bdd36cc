"""Draw every figure of one kind, in each format."""

from seedlens.analyses.figure_kinds import figure_kinds
from seedlens.analyses.results import Results
from seedlens.drawing.style import saved_figure
from seedlens.storage.files import Files
from seedlens.storage.layout import figure_name


def main(
    tables: Files, examples: Files, linguistic_maps: Files, kind: str, subjects: list[list[str]], out: Files
) -> None:
    draw = figure_kinds()[kind].draw
    results = Results(tables, examples, linguistic_maps)
    for subject in subjects:
        with saved_figure(list(out.where(name=figure_name(kind, *subject)))) as figure:
            draw(figure, results, *subject)
