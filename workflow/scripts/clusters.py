"""Write whether the equivalent seeds fall into a few ways of explaining."""

from pathlib import Path

from seedlens.analyses.clusters.tables import cluster_tables, parts_of_speech
from seedlens.analyses.concordant import equivalent_maps
from seedlens.linguistic.tagged import read_tagged
from seedlens.storage.files import Files
from seedlens.storage.tables import concatenate, write_tables


def main(explanations: Files, tags: Path, subsets: Path, out: Files) -> None:
    tags_by_text = parts_of_speech(read_tagged(tags))
    parts = [
        cluster_tables(maps.model, maps.method, maps.concordant(), maps.seeds, tags_by_text)
        for maps in equivalent_maps(explanations, subsets)
    ]
    write_tables(out, concatenate(parts))
