"""Write the early answer: a short report with the verdict and the words that drive each class.

The verdict is written as plain text too, for the terminal.
"""

from pathlib import Path
from typing import Any

from seedlens.analyses.results import Results
from seedlens.report.page import render_page
from seedlens.report.verdict import verdict_for
from seedlens.storage.atomic import write_text
from seedlens.storage.files import Files


def main(
    tables: Files,
    figures: Files,
    study: dict[str, Any],
    models: list[str],
    methods: list[str],
    out: Path,
    verdict: Path,
) -> None:
    results = Results(tables, examples=Files([]), linguistic_maps=Files([]))
    write_text(out, render_page(results, figures, study, models, methods))
    is_measured = study["faithfulness"]["seeds"] > 0
    write_text(verdict, "".join(verdict_for(results, model, is_measured).as_text(model) for model in models))
