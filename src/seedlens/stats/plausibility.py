"""How far maps, of shape (models, words), favour the words that people marked."""

import numpy as np
import scipy
from numpy.typing import NDArray

from seedlens.stats.agreement import top_words
from seedlens.stats.arrays import Floats


def plausibility(maps: Floats, marked: NDArray[np.bool_]) -> Floats:
    """Shape (2, models): average precision, and the marked share of as many top words as are marked."""
    among_marked, among_all = (scipy.stats.rankdata(-part, "max", axis=1) for part in (maps[:, marked], maps))
    precision = among_marked / among_all[:, marked]
    return np.stack([precision.mean(axis=1), top_words(maps, int(marked.sum()))[:, marked].mean(axis=1)])


def by_chance(marked: NDArray[np.bool_]) -> tuple[float, float]:
    """The same two, expected of a random ranking. Some words must be marked, and some not."""
    words, count = len(marked), int(marked.sum())
    harmonic = np.sum(1 / np.arange(1, words + 1))
    return (count - 1 + (words - count) * harmonic / words) / (words - 1), count / words
