"""Write the mean map of the equivalent seeds, and how many seeds make it repeatable."""

from pathlib import Path

from seedlens.analyses.concordant import equivalent_maps
from seedlens.analyses.consensus.tables import consensus_tables
from seedlens.corpus.word_table import read_words
from seedlens.storage.files import Files
from seedlens.storage.tables import concatenate, write_tables


def main(explanations: Files, texts: Path, subsets: Path, out: Files) -> None:
    words = {text.text_id: text.words for text in read_words(texts)}
    parts = [
        consensus_tables(maps.model, maps.method, maps.concordant(), words, len(maps.seeds))
        for maps in equivalent_maps(explanations, subsets)
    ]
    write_tables(out, concatenate(parts))
