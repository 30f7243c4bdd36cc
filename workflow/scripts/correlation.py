"""Write how far the explanations of each set of seeds agree."""

from pathlib import Path

from seedlens.analyses.stability.tables import correlation_tables
from seedlens.settings.analyses import StabilitySettings
from seedlens.storage.files import Files
from seedlens.storage.tables import read_table, write_tables


def main(explanations: Files, subsets: Path, settings: StabilitySettings, out: Files) -> None:
    write_tables(out, correlation_tables(explanations, read_table(subsets), settings))
