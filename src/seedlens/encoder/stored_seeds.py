"""Stored seeds as jobs use them. Apart from `store`, since a change to that retrains every model."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from seedlens.encoder.classifier import Classifier
from seedlens.encoder.device import job_device
from seedlens.encoder.store import load_seed, training_record


@contextmanager
def seed_on_device(base: Path, weights: Path, device: str, threads: int) -> Iterator[Classifier]:
    classifier = load_seed(base, weights)  # before taking a GPU that another job could be using
    with job_device(device, threads) as chosen:
        classifier.encoder.to(chosen)
        yield classifier


def best_on_validation(weights: Mapping[int, Path]) -> int:
    """For the work that only one seed needs. The first, on a tie."""
    return max(weights, key=lambda seed: training_record(weights[seed])["epochs"][-1]["validation_accuracy"])
