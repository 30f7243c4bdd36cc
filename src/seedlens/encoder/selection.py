"""Choose one seed for the work that only one needs."""

from collections.abc import Mapping
from pathlib import Path

from seedlens.encoder.store import training_record


def best_on_validation(weights: Mapping[int, Path]) -> int:
    """The first, on a tie."""
    return max(weights, key=lambda seed: training_record(weights[seed])["epochs"][-1]["validation_accuracy"])
