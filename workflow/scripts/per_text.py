import json
from pathlib import Path

import typer

from seedlens.analyses.per_text.tables import per_text_tables
from seedlens.storage.layout import Layout
from seedlens.storage.tables import concatenate, write_tables


def main(results: Path, settings: str) -> None:
    layout, study = Layout(results), json.loads(settings)
    parts = [per_text_tables(layout, model, study["method"]) for model in study["models"]]
    write_tables(layout.tables, concatenate(parts))


typer.run(main)
