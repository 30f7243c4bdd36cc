import json
from pathlib import Path

import typer

from seedlens.report.figures import write_figure
from seedlens.storage.layout import Layout


def main(results: Path, settings: str) -> None:
    wanted = json.loads(settings)
    for of in wanted["subjects"]:
        write_figure(Layout(results), wanted["kind"], of)


typer.run(main)
