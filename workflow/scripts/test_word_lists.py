import json
from pathlib import Path

import typer

from seedlens.analyses.equivalent import equivalent_seeds
from seedlens.linguistic.mining import word_lists
from seedlens.storage.layout import Layout
from seedlens.storage.tables import write_tables


def main(results: Path, settings: str) -> None:
    layout, study = Layout(results), json.loads(settings)
    seeds = equivalent_seeds(layout.table("subsets"), study["model"])[: study["most"]]
    files = [layout.explanations(study["model"], study["method"], seed) for seed in seeds]
    write_tables(layout.tables, {"test_word_lists": word_lists(files, layout.explained)})


typer.run(main)
