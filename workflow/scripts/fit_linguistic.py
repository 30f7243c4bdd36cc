from pathlib import Path

import numpy as np
import typer

from seedlens.linguistic.catalogue import Catalogue
from seedlens.linguistic.model import LinguisticModel
from seedlens.stats.fitting import fit_regression
from seedlens.storage.layout import Layout
from seedlens.storage.parquet import read_details, read_parquet


def main(results: Path, name: str) -> None:
    layout = Layout(results)
    catalogue, corpus = Catalogue.load(layout.catalogue), read_details(layout.training_set)
    features, train = catalogue.of(name), read_parquet(layout.feature_values("train"))
    classes = np.array([corpus["labels"].index(label) for label in train["label"].to_pylist()])
    regression = fit_regression(np.stack(train["values"].to_numpy())[:, : len(features)], classes)
    model = LinguisticModel(corpus["labels"], corpus["cleaning"], catalogue.tagging, features, regression)
    model.save(layout.linguistic_model(name))


typer.run(main)
