"""Tests that take into account that models share one test set."""

from typing import NamedTuple

import numpy as np
import scipy
from numpy.typing import ArrayLike, NDArray
from scipy.special import ndtri

from seedlens.stats.arrays import Floats

LEVEL = 0.05


class PairedTests(NamedTuple):
    different_pairs: int  # by McNemar's test, after Holm's correction
    mcnemar_p: float  # the smallest corrected p
    tost_margin: float  # the smallest margin within which every pair is shown to be equivalent


def mcnemar_p(only_first: ArrayLike, only_second: ArrayLike) -> Floats:
    """Exact two-sided p, from the counts of texts that only one of two models gets right."""
    fewer = np.minimum(only_first, only_second)
    both = np.add(only_first, only_second)
    return np.minimum(1, 2 * scipy.stats.binom.cdf(fewer, both, 0.5))


def holm(p: Floats) -> Floats:
    """Correct p-values for their number, by Holm's step-down method."""
    order = np.argsort(p)
    corrected = np.empty(len(p))
    corrected[order] = np.minimum(1, np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1)))
    return corrected


def tost_margin(only_first: Floats, only_second: Floats, texts: int) -> Floats:
    """The smallest accuracy margin at which two one-sided score tests (Tango, 1998) both reject.

    Unlike Wald's test, it does not shrink to 0 when two models happen to agree on a small test set.
    """
    more = np.maximum(only_first, only_second)
    fewer = np.minimum(only_first, only_second)
    low = (more - fewer) / texts
    high = np.ones(np.shape(more))
    for _ in range(50):  # bisection
        margin = (low + high) / 2
        b = (2 * texts - more + fewer) * margin - more - fewer
        rarer_share = (np.sqrt(b**2 + 8 * texts * fewer * margin * (1 - margin)) - b) / (4 * texts)
        deviation = np.sqrt(texts * (2 * rarer_share + margin * (1 - margin)))
        rejects = texts * margin - (more - fewer) > ndtri(1 - LEVEL) * deviation
        low = np.where(rejects, low, margin)
        high = np.where(rejects, margin, high)
    return high


def paired_tests(correct: NDArray[np.bool_]) -> PairedTests:
    """Test every pair of two or more models for a difference and for equivalence. `correct` is (models, texts)."""
    wins = correct.astype(np.float64) @ (~correct).T
    pairs = np.triu_indices(len(correct), 1)
    # Millions of pairs share a few thousand distinct counts.
    counts, inverse = np.unique(wins[pairs] + 1j * wins.T[pairs], return_inverse=True)
    p = holm(mcnemar_p(counts.real, counts.imag)[inverse])
    margin = tost_margin(counts.real, counts.imag, correct.shape[1]).max()
    return PairedTests(different_pairs=int(np.sum(p < LEVEL)), mcnemar_p=float(p.min()), tost_margin=float(margin))
