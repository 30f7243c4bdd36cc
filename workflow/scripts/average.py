"""Average several seeds' weights."""

from pathlib import Path

from seedlens.storage.files import Files
from seedlens.training.average import average_seeds


def main(base: Path, weights: Files, out: Path) -> None:
    average_seeds(base, list(weights), out)
