"""Tabulate the hyperparameter searches."""

from pathlib import Path

from seedlens.analyses.accuracy.search import search_table
from seedlens.storage.files import Files
from seedlens.storage.tables import write_table


def main(points: Files, winners: Files, out: Path) -> None:
    write_table(out, search_table(points, winners))
