import json
from pathlib import Path

import typer

from seedlens.analyses.tradeoff.tables import tradeoff_table
from seedlens.storage.layout import Layout
from seedlens.storage.tables import write_tables


def main(results: Path, settings: str) -> None:
    layout = Layout(results)
    write_tables(layout.tables, {"tradeoff": tradeoff_table(layout, **json.loads(settings))})


typer.run(main)
