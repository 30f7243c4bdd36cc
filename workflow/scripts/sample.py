"""Draw a stratified sample of texts."""

from pathlib import Path

from seedlens.corpus.word_table import read_splits, write_words
from seedlens.stats.sampling import stratified_order
from seedlens.storage.files import Files
from seedlens.storage.parquet import read_details


def main(words: Files, texts: int, out: Path) -> None:
    offered = read_splits(words)
    chosen = stratified_order([text.label for text in offered])[:texts]
    language = read_details(next(iter(words)))["language"]
    write_words(out, [offered[index] for index in chosen], language)
