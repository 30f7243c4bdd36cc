import json
from pathlib import Path

import typer

from seedlens.layout import Layout
from seedlens.report.explorer import write_explorer


def main(results: Path, settings: str) -> None:
    study = json.loads(settings)
    seeds = {model: study["seeds"][model] for model in study["order"]}
    write_explorer(Layout(results), seeds, study["methods"], study["key_sets"])


typer.run(main)
