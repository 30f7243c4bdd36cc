"""Write each table for LaTeX."""

from seedlens.report.latex import write_latex
from seedlens.storage.files import Files


def main(tables: Files, out: Files) -> None:
    for name, csv in tables.by("name").items():
        write_latex(csv, out.one(name=name))
