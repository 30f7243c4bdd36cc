from pathlib import Path

import typer

from seedlens.storage.formats import read_stamped, write_stamped


def main(points: list[Path], out: Path) -> None:
    scores = [read_stamped(path) for path in points]
    write_stamped(out, {"recipe": max(scores, key=lambda score: score["validation_accuracy"])["recipe"]})


typer.run(main)
