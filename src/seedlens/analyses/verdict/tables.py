"""The table that says which method is recommended, and on what grounds."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import scipy

from seedlens.analyses.accuracy.outcomes import read_outcomes
from seedlens.analyses.methods.scores import ModelScores
from seedlens.analyses.verdict.followed import Followed, fallback
from seedlens.stats.class_mean import class_mean
from seedlens.stats.paired import LEVEL
from seedlens.stats.selection import above_chance_p
from seedlens.stats.verdict import Standing, recommended, standings


class _VerdictRow(NamedTuple):
    method: str
    learned: bool
    pairwise_r: float
    recommended: bool = False
    followed: bool = False
    beats_random: bool = False
    in_the_lead: bool = False
    texts: int = 0
    seeds: int = 0
    over_random: float = math.nan
    over_random_low: float = math.nan
    over_random_high: float = math.nan
    over_best: float = math.nan
    over_best_low: float = math.nan
    over_best_high: float = math.nan


def beat_chance_on_test(predictions: Sequence[Path]) -> bool:
    """Whether the vote of these seeds does. They were chosen on validation, where one in twenty passes by luck."""
    if not predictions:
        return False
    test = read_outcomes(predictions)["test"]
    vote = scipy.stats.mode(test.predicted, keepdims=True).mode
    return bool(above_chance_p(test.truth, vote, test.members).item() <= LEVEL)


def verdict_table(methods: Sequence[str], judged: ModelScores, stability: pd.Series, learned: bool) -> pd.DataFrame:
    """A row for each of one model's methods. `stability` has their r between seeds, by name, where there is one."""
    rows = {method: _VerdictRow(method, learned, stability.get(method, math.nan)) for method in sorted(methods)}
    followed = fallback(methods).method
    if judged.scores.size:
        found = standings(judged.over_random().mean(axis=-1), judged.labels)
        for method, standing in zip(judged.methods, found, strict=True):
            rows[method] = _with_standing(rows[method], standing, judged)
        winner = recommended(found, stability.reindex(judged.methods).to_numpy(float))
        # A map can be faithful to a model that learned nothing, and still say nothing about the task.
        if learned and winner is not None:
            followed = judged.methods[winner]
            rows[followed] = rows[followed]._replace(recommended=True)
    rows[followed] = rows[followed]._replace(followed=True)
    return pd.DataFrame(rows.values())


def _with_standing(row: _VerdictRow, standing: Standing, judged: ModelScores) -> _VerdictRow:
    texts, seeds = judged.scores.shape[:2]
    return row._replace(
        beats_random=standing.beats_random,
        in_the_lead=standing.in_the_lead,
        texts=texts,
        seeds=seeds,
        over_random=standing.over_random.value,
        over_random_low=standing.over_random.low,
        over_random_high=standing.over_random.high,
        over_best=standing.over_best.value,
        over_best_low=standing.over_best.low,
        over_best_high=standing.over_best.high,
    )


def class_verdict_table(judged: ModelScores) -> pd.DataFrame:
    """Whether each method beats a random ranking within each predicted class, by masking or by deletion."""
    rows = []
    for method, leads in zip(judged.methods, judged.over_random() if judged.methods else [], strict=True):
        for label in np.unique(judged.labels).tolist():
            members = judged.labels == label
            by_perturbation = np.moveaxis(leads[members], -1, 0)
            is_shown = any(class_mean(scores, judged.labels[members]).low > 0 for scores in by_perturbation)
            rows.append((method, label, is_shown))
    return pd.DataFrame(rows, columns=["method", "label", "beats_random"])


def followed_in(verdict: pd.DataFrame) -> Followed:
    """From one model's rows."""
    (row,) = verdict[verdict["followed"]].itertuples()
    return Followed(row.method, bool(row.recommended))
