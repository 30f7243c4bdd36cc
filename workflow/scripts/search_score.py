import json
from pathlib import Path

import typer
from safetensors import safe_open

from seedlens.storage.formats import unstamp, write_stamped


def main(weights: Path, recipe: str, out: Path) -> None:
    with safe_open(weights, "np") as file:
        last_epoch = unstamp(file.metadata()["seedlens"], weights)["training"]["epochs"][-1]
    write_stamped(out, {"recipe": json.loads(recipe), "validation_accuracy": last_epoch["validation_accuracy"]})


typer.run(main)
