from pathlib import Path

import typer

from seedlens.linguistic.catalogue import resolve
from seedlens.pipeline.outline import confirm
from seedlens.settings.sections import LinguisticSettings
from seedlens.storage.downloads import Downloads
from seedlens.storage.formats import write_stamped
from seedlens.storage.layout import Layout


def main(settings: str, language: str, languages: Path, planned_hash: str, results: Path) -> None:
    layout = Layout(results)
    downloads = Downloads(layout.downloads, fetch=False)
    content = resolve(LinguisticSettings.model_validate_json(settings), language, languages, downloads).as_data()
    confirm(content, planned_hash)
    write_stamped(layout.catalogue, content)


typer.run(main)
