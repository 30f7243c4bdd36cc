"""List where each seed was trained."""

from pathlib import Path

from seedlens.analyses.machines.tables import machine_table
from seedlens.storage.files import Files
from seedlens.storage.tables import write_table


def main(weights: Files, out: Path) -> None:
    write_table(out, machine_table(weights))
