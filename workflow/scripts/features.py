"""Write each text's value for every feature of LING-LR-E."""

from pathlib import Path

from seedlens.analyses.linguistic.fitting import write_feature_values
from seedlens.linguistic.catalogue import Catalogue
from seedlens.linguistic.tagged import read_tagged


def main(catalogue: Path, tags: Path, out: Path) -> None:
    write_feature_values(out, Catalogue.load(catalogue), read_tagged(tags))
