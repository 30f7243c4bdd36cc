import json
from pathlib import Path

import typer

from seedlens.analyses.methods.tables import method_tables
from seedlens.storage.layout import Layout
from seedlens.storage.tables import concatenate, write_tables


def main(results: Path, settings: str) -> None:
    layout, study = Layout(results), json.loads(settings)
    parts = list(method_tables(layout, study["judged"], study["methods"]))
    write_tables(layout.tables, concatenate(parts))


typer.run(main)
