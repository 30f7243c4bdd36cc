"""Split texts into words."""

from pathlib import Path

from seedlens.corpus.word_table import Text, write_words
from seedlens.corpus.words import word_spans
from seedlens.storage.parquet import read_parquet


def main(texts: Path, language: str, out: Path) -> None:
    columns = read_parquet(texts).to_pydict()
    spans = word_spans(columns["text"], language)
    split = list(map(Text, columns["text_id"], columns["text"], columns["label"], spans, strict=True))
    write_words(out, split, language)
