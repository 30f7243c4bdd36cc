import json
from itertools import product
from pathlib import Path

import typer

from seedlens.analyses.stability.tables import rounding_table, stability_tables, subsets_of
from seedlens.explain.store import read_explanations
from seedlens.storage.layout import Layout
from seedlens.storage.tables import concatenate, read_table, write_tables


def main(results: Path, settings: str) -> None:
    layout, study = Layout(results), json.loads(settings)
    parts = []
    for (model, seeds), method in product(study["seeds"].items(), study["methods"]):
        files = [layout.explanations(model, method, seed) for seed in seeds]
        subsets = subsets_of(read_table(layout.table("subsets"), model=model), seeds)
        tables = stability_tables(model, method, read_explanations(files), subsets, study["splits"], study["top_words"])
        parts.append(
            tables | {"rounding": rounding_table(model, method, layout.exact_explanations(model, method), files[0])}
        )
    write_tables(layout.tables, concatenate(parts))


typer.run(main)
