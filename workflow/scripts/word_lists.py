import json
from pathlib import Path

import typer

from seedlens.analyses.accuracy.tables import equivalent_on_validation
from seedlens.linguistic.mining import word_lists
from seedlens.storage.layout import Layout
from seedlens.storage.tables import write_tables


def main(results: Path, settings: str) -> None:
    layout, study = Layout(results), json.loads(settings)
    seeds = equivalent_on_validation({seed: layout.predictions(study["model"], seed) for seed in study["seeds"]})
    files = [layout.mined_explanations(study["model"], study["method"], seed) for seed in seeds]
    write_tables(layout.tables, {"word_lists": word_lists(files, layout.mined)})


typer.run(main)
