"""The table of how much disagreement each source of randomness causes alone."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from seedlens.explain.store import read_explanations
from seedlens.stats.agreement import correlations
from seedlens.stats.jackknife import mean_over_pairs, over_pairs
from seedlens.stats.maps import comparable, is_concordant
from seedlens.storage.files import Files


class _SourceRow(NamedTuple):
    model: str
    method: str
    source: str
    seeds: int
    lowest_accuracy: float = math.nan
    texts: int = 0
    pairwise_r: float = math.nan
    low: float = math.nan
    high: float = math.nan


def groups_by_source(usual: Files, varied: Files, streams: Sequence[str]) -> dict[str, list[Path]]:
    """For each stream, the explanations of seeds that differ by it alone, and under `all` the usual seeds'."""
    if not usual:
        return {}
    # The first seed is the one whose streams are held, so it belongs to every group.
    held = next(iter(usual))
    groups = {stream: [held, *varied.where(stream=stream)] for stream in streams}
    return groups | {"all": list(usual)}


def randomness_table(
    model: str, method: str, groups: Mapping[str, Sequence[Path]], truth: Mapping[str, str], rounding_r: pd.Series
) -> pd.DataFrame:
    """How far the explanations of each group agree, and last the floor that rounding alone sets.

    `truth` has each text's label, and `rounding_r` the correlations between one seed's float32 and float64 maps.
    """
    rows = []
    for source, files in groups.items():
        correct = []  # (texts, seeds)
        compared = []
        for text in read_explanations(files):
            correct.append(text.labels == truth[text.text_id])
            used, maps = comparable(text.maps)
            if is_concordant(text.labels) and len(maps) > 1:
                compared.append(over_pairs(correlations(maps), used))
        lowest_accuracy = np.mean(correct, axis=0).min()
        r, low, high = mean_over_pairs(compared)
        rows.append(_SourceRow(model, method, source, len(files), lowest_accuracy, len(compared), r, low, high))
    if groups:
        floor = _SourceRow(model, method, "rounding", seeds=1, texts=rounding_r.count(), pairwise_r=rounding_r.mean())
        rows.append(floor)
    return pd.DataFrame(rows, columns=_SourceRow._fields)
