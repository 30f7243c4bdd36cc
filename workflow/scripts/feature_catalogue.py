from pathlib import Path

import typer

from seedlens.downloads import Downloads
from seedlens.formats import write_stamped
from seedlens.layout import Layout
from seedlens.linguistic.catalogue import resolve
from seedlens.settings import LinguisticSettings
from seedlens.workflow.outline import confirm


def main(settings: str, language: str, languages: Path, planned_hash: str, results: Path) -> None:
    layout = Layout(results)
    downloads = Downloads(layout.downloads, fetch=False)
    content = resolve(LinguisticSettings.model_validate_json(settings), language, languages, downloads).as_data()
    confirm(content, planned_hash)
    write_stamped(layout.catalogue, content)


typer.run(main)
