import json
from pathlib import Path

import typer

from seedlens.report.explorer import write_explorer
from seedlens.storage.layout import Layout


def main(results: Path, settings: str) -> None:
    study = json.loads(settings)
    seeds = {model: study["seeds"][model] for model in study["order"]}
    write_explorer(Layout(results), seeds, study["methods"], study["key_sets"])


typer.run(main)
