from pathlib import Path

import typer

from seedlens.training.average import average_seeds


def main(base: Path, weights: list[Path], out: Path) -> None:
    average_seeds(base, weights, out)


typer.run(main)
