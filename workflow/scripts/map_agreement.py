import json
from itertools import product
from pathlib import Path

import typer

from seedlens.analyses.linguistic.tables import map_agreement_tables
from seedlens.storage.layout import Layout
from seedlens.storage.tables import concatenate, write_tables


def main(results: Path, settings: str) -> None:
    layout, study = Layout(results), json.loads(settings)
    parts = [map_agreement_tables(layout, *of) for of in product(study["models"], study["methods"])]
    write_tables(layout.tables, concatenate(parts))


typer.run(main)
