"""Fit LING-LR and LING-LR-E, from feature values that are stored once for both."""

from pathlib import Path

import numpy as np
import pandas as pd

from seedlens.linguistic.catalogue import Catalogue
from seedlens.linguistic.feature import ENRICHED
from seedlens.linguistic.model import LinguisticModel
from seedlens.linguistic.tagged import Tagged
from seedlens.linguistic.values import feature_values
from seedlens.stats.fitting import fit_regression
from seedlens.storage.parquet import read_parquet, write_parquet


def write_feature_values(path: Path, catalogue: Catalogue, tagged: Tagged) -> None:
    """Store each text's value for every feature of LING-LR-E, whose first features are LING-LR's."""
    features = catalogue.of(ENRICHED)
    columns = {"text_id": tagged.text_ids, "label": tagged.labels, "values": list(feature_values(features, tagged))}
    write_parquet(path, columns, {"features": [feature.name for feature in features]})


def fit_model(
    name: str, catalogue: Catalogue, values_file: Path, labels: list[str], cleaning: dict[str, bool]
) -> LinguisticModel:
    """Fit the model `name` on the texts in a file from `write_feature_values`."""
    features = catalogue.of(name)
    train = read_parquet(values_file)
    values = np.stack(train["values"].to_numpy())[:, : len(features)]
    classes = pd.Index(labels).get_indexer(train["label"].to_pylist())
    return LinguisticModel(labels, cleaning, catalogue.tagging, features, fit_regression(values, classes))
