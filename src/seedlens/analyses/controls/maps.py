"""Stored control maps: a Parquet file for each model and method, with a row for each text."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from seedlens.stats.arrays import Floats
from seedlens.storage.parquet import read_parquet, write_parquet


class ControlMaps(NamedTuple):
    """One text's maps: toward the class that the trained model gives it, and toward random ones."""

    trained: Floats  # (words,)
    redrawn: Floats  # (words,): the same model's, with its last linear layer drawn again
    untrained: Floats  # (copies, words). There are no copies of a model that has no pretrained source.


def write_controls(path: Path, texts: Sequence[ControlMaps]) -> None:
    write_parquet(path, {field: [getattr(text, field).tolist() for text in texts] for field in ControlMaps._fields})


def read_controls(path: Path) -> list[ControlMaps]:
    rows = read_parquet(path).to_pylist()
    return [ControlMaps(**{field: np.array(values) for field, values in row.items()}) for row in rows]
