"""How far maps, of shape (models, words), favour the words that people marked."""

import numpy as np
import scipy
from numpy.typing import NDArray

from seedlens.stats.agreement import top_words
from seedlens.stats.arrays import Floats


def plausibility(maps: Floats, marked: NDArray[np.bool_]) -> Floats:
    """Shape (2, models): average precision, and the marked share of as many top words as are marked."""
    rank_among_marked = scipy.stats.rankdata(-maps[:, marked], "max", axis=1)
    rank_among_all = scipy.stats.rankdata(-maps, "max", axis=1)
    precision = rank_among_marked / rank_among_all[:, marked]
    marked_at_top = top_words(maps, int(marked.sum()))[:, marked]
    return np.stack([precision.mean(axis=1), marked_at_top.mean(axis=1)])


def by_chance(marked: NDArray[np.bool_]) -> tuple[float, float]:
    """The two scores of `plausibility` expected of a random ranking. Some words must be marked, and some not."""
    words = len(marked)
    count = int(marked.sum())
    harmonic = np.sum(1 / np.arange(1, words + 1))
    return (count - 1 + (words - count) * harmonic / words) / (words - 1), count / words
