from pathlib import Path

import typer

from seedlens.atomic import write_text
from seedlens.formats import stamp, unstamp


def main(points: list[Path], out: Path) -> None:
    scores = [unstamp(path.read_text(), path) for path in points]
    write_text(out, stamp({"recipe": max(scores, key=lambda score: score["validation_accuracy"])["recipe"]}))


typer.run(main)
