"""Write the single features that best predict the label."""

from pathlib import Path

from seedlens.analyses.corpus.shortcuts import shortcut_table
from seedlens.corpus.word_table import read_words
from seedlens.storage.tables import write_table


def main(train: Path, validation: Path, out: Path) -> None:
    write_table(out, shortcut_table(read_words(train), read_words(validation)))
