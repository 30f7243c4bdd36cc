"""Write the HTML report."""

from pathlib import Path
from typing import Any

from seedlens.analyses.results import Results
from seedlens.report.page import render_page
from seedlens.report.provenance import provenance_of
from seedlens.storage.atomic import write_text
from seedlens.storage.files import Files
from seedlens.storage.formats import read_stamped


def main(
    tables: Files,
    latex: Files,  # not read: the page says that they are there
    figures: Files,
    examples: Files,
    linguistic_maps: Files,
    explorer: Path,
    answer: Path,  # not read: a whole run makes it too
    bases: Files,
    study: dict[str, Any],
    models: list[str],
    methods: list[str],
    release: str,
    checksums: dict[str, str],
    texts: dict[str, int],
    out: Path,
) -> None:
    results = Results(tables, examples, linguistic_maps)
    provenance = provenance_of(study, release, checksums, texts, bases, models)
    write_text(out, render_page(results, figures, study, models, methods, read_stamped(explorer), provenance))
