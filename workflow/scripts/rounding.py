"""Write how much of the disagreement between seeds could be rounding."""

from seedlens.analyses.stability.tables import rounding_table
from seedlens.storage.files import Files
from seedlens.storage.tables import concatenate, with_key, write_tables


def main(exact: Files, rounded: Files, out: Files) -> None:
    parts = [
        with_key({"rounding": rounding_table(file.path, rounded.one(**file.of))}, **file.of) for file in exact.entries
    ]
    write_tables(out, concatenate(parts))
