"""Fine-tune one seed."""

from pathlib import Path
from typing import Any

from seedlens.models.machine import Machine
from seedlens.models.store import save_seed
from seedlens.training.job import train_from_files


def main(
    base: Path,
    texts: Path,
    seed: int,
    held: dict[str, int],
    recipe: dict[str, Any],
    machine: Machine,
    key: str,
    out: Path,
) -> None:
    classifier, training = train_from_files(base, texts, seed, held, recipe, machine)
    save_seed(out, classifier, training | {"key": key})  # so that the file is recognised wherever it is copied
