"""Fit LING-LR-A from mined word lists, and the controls that show what the explanations added."""

import pandas as pd

from seedlens.linguistic.controls import chi_squared_lists, random_lists
from seedlens.linguistic.enrichment import enrich
from seedlens.linguistic.feature import AUTOMATIC, CONTROLS
from seedlens.linguistic.model import LinguisticModel
from seedlens.linguistic.tagged import Tagged


def enriched_models(
    basic: LinguisticModel, word_lists: pd.DataFrame, train: Tagged, most_features: int
) -> dict[str, LinguisticModel]:
    """LING-LR-A and each control, by name. A control adds as many features to `basic` as LING-LR-A does."""
    lists = {key: rows["word"].tolist() for key, rows in word_lists.groupby(["list", "label"])}
    automatic = enrich(basic, lists, train, most_features)
    added = len(automatic.features) - len(basic.features)
    models = {AUTOMATIC: automatic}
    for name, lists_like in zip(CONTROLS, (chi_squared_lists, random_lists), strict=True):
        models[name] = enrich(basic, lists_like(lists, train), train, added, exactly=True)
    return models
