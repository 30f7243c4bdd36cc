"""Choose the best point of a search; the first, on a tie."""

from pathlib import Path

from seedlens.storage.files import Files
from seedlens.storage.formats import read_stamped, write_stamped


def main(points: Files, out: Path) -> None:
    best = max(map(read_stamped, points), key=lambda score: score["validation_accuracy"])
    write_stamped(out, {"recipe": best["recipe"]})
