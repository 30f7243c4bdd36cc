from pathlib import Path

import typer

from seedlens.corpus.word_table import read_words, write_words
from seedlens.stats.sampling import stratified_order
from seedlens.storage.parquet import read_details


def main(words: list[Path], count: int, out: Path) -> None:
    texts = [text for path in words for text in read_words(path)]
    chosen = stratified_order([text.label for text in texts])[:count]
    write_words(out, [texts[i] for i in chosen], read_details(words[0])["language"])


typer.run(main)
