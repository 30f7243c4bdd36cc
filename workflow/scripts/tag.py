import json
from pathlib import Path

import typer

from seedlens.corpus.word_table import read_words
from seedlens.linguistic.feature import Tagging
from seedlens.linguistic.tagged import write_tagged
from seedlens.linguistic.tagger import tag


def main(words: Path, tagging: str, out: Path) -> None:
    write_tagged(out, tag(read_words(words), Tagging(**json.loads(tagging))))


typer.run(main)
