from pathlib import Path

import typer

from seedlens.corpus.prepare import prepare
from seedlens.corpus.summary import summary_tables
from seedlens.layout import Layout
from seedlens.settings import CorpusSettings
from seedlens.tables import write_tables


def main(corpus: str, results: Path) -> None:
    write_tables(Layout(results).tables, summary_tables(prepare(CorpusSettings.model_validate_json(corpus))))


typer.run(main)
