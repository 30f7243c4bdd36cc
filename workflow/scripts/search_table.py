import json
from itertools import product
from pathlib import Path

import pandas as pd
import typer

from seedlens.storage.formats import read_stamped
from seedlens.storage.layout import Layout
from seedlens.storage.tables import write_tables


def main(results: Path, settings: str) -> None:
    layout, study = Layout(results), json.loads(settings)
    searched, rows = ["learning_rate", "batch_size", "epochs"], []
    for model, point in product(study["models"], study["points"]):
        paths = layout.search_point(model, point), layout.search_winner(model)
        score, winner = (read_stamped(path) for path in paths)
        recipe = score["recipe"]
        rows.append([model, *map(recipe.get, searched), score["validation_accuracy"], recipe == winner["recipe"]])
    table = pd.DataFrame(rows, columns=["model", *searched, "validation_accuracy", "chosen"])
    write_tables(layout.tables, {"search": table})


typer.run(main)
