import json
from pathlib import Path

import typer

from seedlens.analysis.equivalence import equivalent_seeds
from seedlens.layout import Layout
from seedlens.linguistic.mining import word_lists
from seedlens.tables import write_tables


def main(results: Path, settings: str) -> None:
    layout, study = Layout(results), json.loads(settings)
    seeds = equivalent_seeds(layout.tables, study["model"])[: study["most"]]
    files = [layout.explanations(study["model"], study["method"], seed) for seed in seeds]
    write_tables(layout.tables, {"test_word_lists": word_lists(files, layout.explained)})


typer.run(main)
