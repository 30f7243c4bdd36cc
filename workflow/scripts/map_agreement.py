import json
from itertools import product
from pathlib import Path

import pandas as pd
import typer

from seedlens.analysis.equivalence import equivalent_seeds
from seedlens.analysis.linguistic import map_agreement
from seedlens.explain.store import read_explanations
from seedlens.layout import Layout
from seedlens.linguistic.feature import LINGUISTIC, MAPS
from seedlens.tables import write_tables


def main(results: Path, settings: str) -> None:
    layout, study = Layout(results), json.loads(settings)
    kinds, rows = list(product(LINGUISTIC, MAPS)), []
    for model, method in product(study["models"], study["methods"]):
        files = [layout.linguistic_maps(*kind) for kind in kinds]
        files += [layout.explanations(model, method, seed) for seed in equivalent_seeds(layout.tables, model)]
        found = map_agreement(read_explanations(files), len(kinds))
        rows += [(model, method, *kind, *agreement) for kind, agreement in zip(kinds, found, strict=True)]
    columns = ["model", "method", "linguistic_model", "map", "texts", "r", "low", "high"]
    write_tables(layout.tables, {"map_agreement": pd.DataFrame(rows, columns=columns)})


typer.run(main)
