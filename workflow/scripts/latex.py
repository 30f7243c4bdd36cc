from pathlib import Path

import typer

from seedlens.layout import Layout
from seedlens.report.latex import write_latex


def main(results: Path, tables: list[Path]) -> None:
    for path in tables:
        write_latex(Layout(results), path.stem)


typer.run(main)
