import json
from pathlib import Path

import typer

from seedlens.analysis.methods import method_tables
from seedlens.layout import Layout
from seedlens.tables import concatenate, write_tables


def main(results: Path, settings: str) -> None:
    layout, study = Layout(results), json.loads(settings)
    parts = list(method_tables(layout, study["judged"], study["methods"]))
    write_tables(layout.tables, concatenate(parts))


typer.run(main)
