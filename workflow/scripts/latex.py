from pathlib import Path

import typer

from seedlens.report.latex import write_latex
from seedlens.storage.layout import Layout


def main(results: Path, tables: list[Path]) -> None:
    for path in tables:
        write_latex(Layout(results), path.stem)


typer.run(main)
