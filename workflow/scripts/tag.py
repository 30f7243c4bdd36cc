"""Tag one split's words."""

from pathlib import Path

from seedlens.corpus.word_table import read_words
from seedlens.linguistic.feature import Tagging
from seedlens.linguistic.tagged import write_tagged
from seedlens.linguistic.tagger import tag


def main(words: Path, tagging: Tagging, tagger_version: str | None, out: Path) -> None:
    print(f"Tagger: {tagging.tagger} {tagger_version}")
    write_tagged(out, tag(read_words(words), tagging))
