"""The table of how much disagreement each source of randomness causes alone."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from seedlens.explain.store import read_explanations
from seedlens.stats.agreement import correlations
from seedlens.stats.jackknife import mean_over_pairs, over_pairs
from seedlens.stats.maps import comparable, is_concordant

_COLUMNS = ["model", "method", "source", "seeds", "lowest_accuracy", "texts", "pairwise_r", "low", "high"]


def randomness_table(
    model: str, method: str, groups: Mapping[str, Sequence[Path]], truth: Mapping[str, str], rounding_r: pd.Series
) -> pd.DataFrame:
    """`groups` has, for each source, the explanations of models that differ by it."""
    rows = []
    for source, files in groups.items():
        right, pairwise = [], []
        for text in read_explanations(files):
            right.append(text.labels == truth[text.text_id])
            used, maps = comparable(text.maps)
            if is_concordant(text.labels) and len(maps) > 1:
                pairwise.append(over_pairs(correlations(maps), used))
        accuracy = np.mean(right, axis=0).min()
        rows.append((model, method, source, len(files), accuracy, len(pairwise), *mean_over_pairs(pairwise)))
    if groups:
        rows.append((model, method, "rounding", 1, np.nan, rounding_r.count(), rounding_r.mean(), np.nan, np.nan))
    return pd.DataFrame(rows, columns=_COLUMNS)
