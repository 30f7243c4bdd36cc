import json
from pathlib import Path

import typer

from seedlens.layout import Layout
from seedlens.report.page import write_report


def main(results: Path, settings: str) -> None:
    write_report(Layout(results), **json.loads(settings))


typer.run(main)
