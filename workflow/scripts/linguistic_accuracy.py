from pathlib import Path

import pandas as pd
import typer

from seedlens.analyses.equivalent import equivalent_seeds
from seedlens.analyses.linguistic.tables import accuracy_tables, coefficient_table
from seedlens.linguistic.catalogue import Catalogue
from seedlens.linguistic.feature import CONTROLS, LINGUISTIC
from seedlens.linguistic.model import LinguisticModel
from seedlens.storage.layout import Layout
from seedlens.storage.tables import write_tables


def main(results: Path, model: str) -> None:
    layout = Layout(results)
    tables = accuracy_tables(
        {name: layout.linguistic_predictions(name) for name in (*LINGUISTIC, *CONTROLS)},
        [layout.predictions(model, seed) for seed in equivalent_seeds(layout.table("subsets"), model)],
    )
    models = {name: LinguisticModel.load(layout.linguistic_model(name)) for name in LINGUISTIC}
    left_out = pd.DataFrame(Catalogue.load(layout.catalogue).left_out, columns=["model", "feature", "remedy"])
    write_tables(layout.tables, tables | {"coefficients": coefficient_table(models), "left_out": left_out})


typer.run(main)
