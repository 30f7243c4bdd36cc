"""Write how far the linguistic models' maps agree with the equivalent transformers'."""

from pathlib import Path

from seedlens.analyses.concordant import equivalent_maps
from seedlens.analyses.linguistic.tables import map_agreement_tables
from seedlens.storage.files import Files
from seedlens.storage.tables import concatenate, write_tables


def main(explanations: Files, linguistic: Files, subsets: Path, out: Files) -> None:
    parts = [map_agreement_tables(linguistic, maps) for maps in equivalent_maps(explanations, subsets)]
    write_tables(out, concatenate(parts))
