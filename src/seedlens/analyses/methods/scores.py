"""Stored faithfulness scores: a Parquet file for each judged seed, with a row for each text."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from seedlens.stats.arrays import Floats
from seedlens.storage.parquet import read_parquet, write_parquet


class SeedScores(NamedTuple):
    seed: int | None  # None if fewer seeds are equivalent than were to be judged
    methods: list[str]
    by_text: dict[str, list[list[float]]]  # each of shape (maps, measures)


def write_scores(path: Path, scores: SeedScores) -> None:
    columns = {"text_id": list(scores.by_text), "scores": list(scores.by_text.values())}
    seeds = [] if scores.seed is None else [scores.seed]
    write_parquet(path, columns, {"seeds": seeds, "methods": scores.methods})


def read_scores(files: Iterable[Path]) -> Floats:
    """One model's scores, of shape (texts, seeds, maps, measures). A file that has none is passed over."""
    by_seed = [read_parquet(path)["scores"].to_pylist() for path in files]
    judged = [scores for scores in by_seed if scores]
    return np.array(list(zip(*judged, strict=True)))
