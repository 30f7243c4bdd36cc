"""Compare classifiers on one test set. Each is given as its correctness on every text, from 0 to 1."""

import math
from typing import NamedTuple

import numpy as np
import scipy
from scipy.special import ndtr

from seedlens.stats.arrays import Floats
from seedlens.stats.equivalence import Z_LIMIT, z_statistic
from seedlens.stats.paired import mcnemar_p

_RESAMPLES = 2000


class Gain(NamedTuple):
    gain: float
    z: float  # the paper's, with the sign of the gain
    p: float  # one-sided
    mcnemar_p: float


def wilson_interval(accuracy: float, texts: int) -> tuple[float, float]:
    extra = Z_LIMIT**2 / texts
    reach = math.sqrt(extra * accuracy * (1 - accuracy) + extra**2 / 4)
    return (accuracy + extra / 2 - reach) / (1 + extra), (accuracy + extra / 2 + reach) / (1 + extra)


def gain(new: Floats, old: Floats) -> Gain:
    z = float(z_statistic(new.mean(), old.mean(), len(old)))
    return Gain(
        float(new.mean() - old.mean()), z, float(ndtr(-z)), float(mcnemar_p(np.sum(new > old), np.sum(old > new)))
    )


def paired_change(new: Floats, old: Floats) -> tuple[float, float, float]:
    """From two or more seeds each, of shape (seeds, texts): the gain, and a 95% interval over texts and seeds."""
    by_text = new.mean(axis=0) - old.mean(axis=0)
    variance = sum(part.var(ddof=1) / len(part) for part in (by_text, new.mean(axis=1), old.mean(axis=1)))
    change, reach = float(by_text.mean()), Z_LIMIT * math.sqrt(variance)
    return change, change - reach, change + reach


def rank_correlation(x: Floats, y: Floats) -> tuple[float, float, float]:
    """Spearman's r with Bonett and Wright's 95% interval. NaN for a constant, or for under five values."""
    if len(x) < 5 or not (np.ptp(x) and np.ptp(y)):
        return math.nan, math.nan, math.nan
    r = float(scipy.stats.spearmanr(x, y).statistic)
    centre, reach = math.atanh(np.clip(r, -0.999999, 0.999999)), Z_LIMIT * math.sqrt((1 + r**2 / 2) / (len(x) - 3))
    return r, math.tanh(centre - reach), math.tanh(centre + reach)


def gap_closed(new: Floats, old: Floats, goal: Floats) -> tuple[float, float, float]:
    """The share of the way from `old` to `goal` that `new` goes, with a 95% bootstrap interval over texts.

    The share is NaN unless `goal` is ahead, and its interval is NaN unless `goal` is significantly so.
    """
    differences = np.stack([new - old, goal - old])
    if not differences[1].mean() > 0:
        return math.nan, math.nan, math.nan
    share = float(differences[0].mean() / differences[1].mean())
    kinds, counts = np.unique(differences, axis=1, return_counts=True)
    gains, gaps = kinds @ np.random.default_rng(0).multinomial(len(old), counts / len(old), _RESAMPLES).T
    if np.mean(gaps <= 0) > 0.025:
        return share, math.nan, math.nan
    low, high = np.percentile(gains[gaps > 0] / gaps[gaps > 0], [2.5, 97.5])
    return share, float(low), float(high)
