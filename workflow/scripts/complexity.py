import json
from pathlib import Path

import typer

from seedlens.analyses.complexity.tables import complexity_tables
from seedlens.analyses.equivalent import equivalent_seeds
from seedlens.complexity.store import read_key_sets
from seedlens.corpus.word_table import words_by_id
from seedlens.storage.layout import Layout
from seedlens.storage.tables import concatenate, write_tables


def main(results: Path, settings: str) -> None:
    layout, parts = Layout(results), []
    texts = words_by_id(layout.explained)
    for model, seeds in json.loads(settings)["seeds"].items():
        key_sets = read_key_sets({seed: layout.key_sets(model, seed) for seed in seeds})
        parts.append(complexity_tables(model, key_sets, equivalent_seeds(layout.table("subsets"), model), texts))
    write_tables(layout.tables, concatenate(parts))


typer.run(main)
