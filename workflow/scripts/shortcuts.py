from pathlib import Path

import typer

from seedlens.analyses.corpus.shortcuts import shortcut_table
from seedlens.corpus.word_table import read_words
from seedlens.storage.layout import Layout
from seedlens.storage.tables import write_tables


def main(results: Path) -> None:
    layout = Layout(results)
    table = shortcut_table(read_words(layout.words("train")), read_words(layout.words("validation")))
    write_tables(layout.tables, {"shortcuts": table})


typer.run(main)
