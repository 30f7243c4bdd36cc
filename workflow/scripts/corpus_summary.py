from pathlib import Path

import typer

from seedlens.analyses.corpus.tables import summary_tables
from seedlens.corpus.prepare import prepare
from seedlens.settings.sections import CorpusSettings
from seedlens.storage.layout import Layout
from seedlens.storage.tables import write_tables


def main(corpus: str, results: Path) -> None:
    write_tables(Layout(results).tables, summary_tables(prepare(CorpusSettings.model_validate_json(corpus))))


typer.run(main)
