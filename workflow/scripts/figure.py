import json
from pathlib import Path

import typer

from seedlens.layout import Layout
from seedlens.report.figures import write_figure


def main(results: Path, settings: str) -> None:
    wanted = json.loads(settings)
    for of in wanted["subjects"]:
        write_figure(Layout(results), wanted["kind"], of)


typer.run(main)
