"""The table of hyperparameter searches."""

import pandas as pd

from seedlens.storage.files import Files
from seedlens.storage.formats import read_stamped

_SEARCHED = ["learning_rate", "batch_size", "epochs"]


def search_table(points: Files, winners: Files) -> pd.DataFrame:
    """A row for each point that each model tried."""
    rows = []
    for model, winner in winners.by("model").items():
        best = read_stamped(winner)["recipe"]
        for score in map(read_stamped, points.where(model=model)):
            point = {name: score["recipe"][name] for name in _SEARCHED}
            chosen = point.items() <= best.items()
            rows.append(
                {"model": model, **point, "validation_accuracy": score["validation_accuracy"], "chosen": chosen}
            )
    return pd.DataFrame(rows, columns=["model", *_SEARCHED, "validation_accuracy", "chosen"])
