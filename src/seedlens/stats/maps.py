"""Getting explanations ready to compare. Maps of one text have shape (models, words)."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from seedlens.stats.arrays import Floats


def normalise(maps: NDArray[np.floating[Any]]) -> Floats:
    """Divide each map by its largest absolute value. Missing words stay missing, and a map of zeros stays so."""
    scale = np.fmax.reduce(np.abs(maps), axis=-1, keepdims=True, initial=0).astype(np.float64)
    return maps / np.where(scale > 0, scale, 1)


def comparable(maps: NDArray[np.floating[Any]]) -> tuple[NDArray[np.bool_], Floats]:
    """Which maps vary, and those maps normalised, on the words that all of them score."""
    scored = np.isfinite(maps)
    present = scored.any(axis=1)
    common = maps[:, scored[present].all(axis=0)]
    varying = present & (common != common[:, :1]).any(axis=1)
    return varying, normalise(common[varying])


def standard_scores(maps: Floats) -> Floats:
    """Each map with mean 0 and variance 1 over its words. A constant map becomes NaN."""
    deviation = np.where(np.ptp(maps, axis=-1, keepdims=True) > 0, maps.std(axis=-1, keepdims=True), np.nan)
    return (maps - maps.mean(axis=-1, keepdims=True)) / deviation


def in_majority(predictions: NDArray[Any]) -> NDArray[np.bool_]:
    """Which models give one text its commonest class; on a tie, the first class in sorted order."""
    classes, counts = np.unique(predictions, return_counts=True)
    return predictions == classes[counts.argmax()]


def is_concordant(predictions: NDArray[Any]) -> NDArray[np.bool_]:
    """Whether all models give each text one class. `predictions` has shape (models, texts)."""
    return (predictions == predictions[0]).all(axis=0)
