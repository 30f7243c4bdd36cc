import json
from pathlib import Path

import typer

from seedlens.report.page import write_report
from seedlens.storage.layout import Layout


def main(results: Path, settings: str) -> None:
    write_report(Layout(results), **json.loads(settings))


typer.run(main)
