import json
from itertools import product
from pathlib import Path

import typer

from seedlens.analyses.clusters.tables import cluster_tables
from seedlens.analyses.concordant import concordant_maps
from seedlens.analyses.equivalent import equivalent_seeds
from seedlens.linguistic.tagged import read_tagged
from seedlens.storage.layout import Layout
from seedlens.storage.tables import concatenate, write_tables


def main(results: Path, settings: str) -> None:
    layout, study = Layout(results), json.loads(settings)
    tagged = read_tagged(layout.tags("test"))
    tags = dict(zip(tagged.text_ids, tagged.by_text(tagged.words["pos"].to_numpy()), strict=True))
    parts = [
        cluster_tables(
            model,
            method,
            concordant_maps(layout, model, method),
            equivalent_seeds(layout.table("subsets"), model),
            tags,
        )
        for model, method in product(study["models"], study["methods"])
    ]
    write_tables(layout.tables, concatenate(parts))


typer.run(main)
