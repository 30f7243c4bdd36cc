import json
from pathlib import Path

import typer

from seedlens.analyses.accuracy.tables import prediction_tables
from seedlens.storage.layout import Layout
from seedlens.storage.tables import concatenate, write_tables


def main(results: Path, settings: str) -> None:
    layout, study = Layout(results), json.loads(settings)
    parts = [
        prediction_tables(model, {seed: layout.predictions(model, seed) for seed in seeds})
        for model, seeds in study["seeds"].items()
    ]
    write_tables(layout.tables, concatenate(parts))


typer.run(main)
