import json
from pathlib import Path

import typer

from seedlens.analyses.timing.tables import timing_table
from seedlens.storage.layout import Layout
from seedlens.storage.tables import write_tables


def main(results: Path, settings: str) -> None:
    layout = Layout(results)
    write_tables(layout.tables, {"timing": timing_table(layout, **json.loads(settings))})


typer.run(main)
