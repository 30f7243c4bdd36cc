"""Accuracy, and what to read it against."""

from typing import Any

import numpy as np
import scipy
from numpy.typing import ArrayLike, NDArray

from seedlens.stats.paired import LEVEL


def balanced_accuracy(truth: NDArray[Any], predicted: NDArray[Any]) -> float:
    """The mean recall over the classes that `truth` holds."""
    classes = np.unique(truth, return_inverse=True)[1]
    return float(np.mean(np.bincount(classes, truth == predicted) / np.bincount(classes)))


def majority_share(truth: NDArray[Any]) -> float:
    """The accuracy of always answering the largest class."""
    return float(np.unique(truth, return_counts=True)[1].max() / len(truth))


def has_learned(accuracies: ArrayLike, texts: int, majority: float) -> NDArray[np.bool_]:
    """Whether each accuracy beats always answering the largest class, by a one-sided binomial test at 5%."""
    right = np.rint(np.asarray(accuracies) * texts)
    return scipy.stats.binomtest(right, texts, majority, alternative="greater").pvalue < LEVEL
