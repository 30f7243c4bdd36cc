"""Stored faithfulness scores: a Parquet file for each judged seed, with a row for each text."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from seedlens.stats.arrays import Floats
from seedlens.storage.parquet import read_details, read_parquet, write_parquet

MEASURES = ("comprehensiveness", "sufficiency")


class TextScores(NamedTuple):
    text_id: str
    label: str  # the class that the seeds give it
    # Shape (perturbations, maps, measures). The maps are a random one, then each method's single map and its consensus.
    scores: Floats


class SeedScores(NamedTuple):
    seed: int | None  # None if fewer seeds are equivalent than were to be judged
    methods: list[str]
    perturbations: list[str]
    texts: list[TextScores]


class ModelScores(NamedTuple):
    """The scores of all of one model's judged seeds. There may be no texts."""

    methods: list[str]
    perturbations: list[str]
    labels: NDArray[Any]  # (texts,)
    scores: Floats  # (texts, seeds, perturbations, maps, measures)

    def over_random(self) -> Floats:
        """Single maps' comprehensiveness above a random one's, of shape (methods, texts, seeds, perturbations)."""
        random, *singles = np.moveaxis(self.scores[..., verdict_part(self.scores.shape[-2])], -1, 0)
        return np.array(singles) - random


def verdict_part(maps: int) -> NDArray[np.bool_]:
    """Which scores, of shape (maps, measures), the verdict needs: random and single maps' comprehensiveness."""
    is_needed = np.zeros((maps, len(MEASURES)), bool)
    is_needed[[0, *range(1, maps, 2)], MEASURES.index("comprehensiveness")] = True
    return is_needed


def write_scores(path: Path, scores: SeedScores) -> None:
    columns = {
        "text_id": [text.text_id for text in scores.texts],
        "label": [text.label for text in scores.texts],
        "scores": [text.scores.tolist() for text in scores.texts],
    }
    seeds = [] if scores.seed is None else [scores.seed]
    write_parquet(path, columns, {"seeds": seeds, "methods": scores.methods, "perturbations": scores.perturbations})


def scores_by_text(path: Path) -> dict[str, Floats]:
    return {row["text_id"]: np.array(row["scores"]) for row in read_parquet(path).to_pylist()}


def read_scores(files: Iterable[Path]) -> ModelScores:
    """One model's scores. A file that has none is passed over."""
    tables = {path: read_parquet(path) for path in files}
    judged = [path for path, table in tables.items() if len(table)]
    if not judged:
        return ModelScores([], [], np.array([]), np.array([]))
    details = read_details(judged[0])
    return ModelScores(
        methods=details["methods"],
        perturbations=details["perturbations"],
        labels=np.array(tables[judged[0]]["label"].to_pylist()),
        scores=np.stack([tables[path]["scores"].to_pylist() for path in judged], axis=1),
    )
