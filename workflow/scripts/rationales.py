from pathlib import Path

import typer

from seedlens.corpus.prepare import prepare
from seedlens.pipeline.outline import confirm
from seedlens.settings.sections import CorpusSettings
from seedlens.storage.parquet import write_parquet


def main(corpus: str, planned_hash: str, out: Path) -> None:
    content = prepare(CorpusSettings.model_validate_json(corpus)).rationales()
    confirm(content, planned_hash)
    write_parquet(out, content)


typer.run(main)
