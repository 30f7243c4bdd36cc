"""Accuracy against stability, for every model of a study and for the linguistic ones."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from seedlens.analyses.equivalent import equivalent_seeds
from seedlens.stats.arrays import Floats
from seedlens.stats.comparison import paired_change, wilson_interval
from seedlens.storage.layout import Layout
from seedlens.storage.parquet import read_parquet
from seedlens.storage.tables import read_table

_COLUMNS = ["model", "kind", "seeds", "accuracy", "accuracy_low", "accuracy_high", "r", "r_low", "r_high"]
_CHANGE = ["accuracy_change", "accuracy_change_low", "accuracy_change_high"]


def tradeoff_table(layout: Layout, models: Sequence[str], method: str) -> pd.DataFrame:
    """Each model's equivalent seeds. Changes in accuracy are from the first model that has two or more."""
    rows, baseline = [], None
    for model in models:
        agreement = read_table(layout.table("agreement"), model=model, method=method, subset="equivalent")
        for stability in agreement[agreement["compared_texts"] > 0].itertuples():
            right = np.array([_right(layout, model, seed) for seed in equivalent_seeds(layout.table("subsets"), model)])
            change = [np.nan] * 3 if baseline is None else paired_change(right, baseline)
            baseline = right if baseline is None else baseline
            accuracy = right.mean(), *wilson_interval(right.mean(), right.shape[1])
            r = stability.pairwise_r, stability.pairwise_low, stability.pairwise_high
            rows.append((model, "single", 1, *accuracy, *r, *change))
            curve = read_table(layout.table("consensus_curve"), model=model, method=method)
            for group in curve[curve["group"] > 1].tail(1).itertuples():
                r = group.measured_r, *(group.measured_r + end - group.predicted_r for end in (group.low, group.high))
                rows.append((model, "consensus", group.group, *accuracy, *np.minimum(r, 1), *change))
    for row in read_table(layout.table("linguistic"), split="test").itertuples():
        rows.append((row.model, "linguistic", 1, row.accuracy, row.low, row.high, 1, 1, 1, *[np.nan] * 3))
    return pd.DataFrame(rows, columns=_COLUMNS + _CHANGE)


def _right(layout: Layout, model: str, seed: int) -> Floats:
    test = read_parquet(layout.predictions(model, seed), ["split", "label", "prediction"]).to_pandas()
    return (test["label"] == test["prediction"])[test["split"] == "test"].to_numpy(float)
