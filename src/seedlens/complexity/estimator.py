"""The monitor's model: from a forward pass's signals to the size class of the key set. Plain data."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from seedlens.stats.arrays import Floats, Indices
from seedlens.stats.regression import Regression, standardise
from seedlens.storage.formats import read_stamped, write_stamped

SIZE_CLASSES = ("1", "2-3", "more")
LARGEST_SIZE = 3


def size_classes(sizes: Iterable[int]) -> Indices:
    """Each key set size's index in `SIZE_CLASSES`. A text with no key set, of size 0, counts as `more`."""
    return np.array([_size_class(size) for size in sizes])


def _size_class(size: int) -> int:
    if size == 1:
        return 0
    return 1 if 1 < size <= LARGEST_SIZE else 2


@dataclass(frozen=True)
class Estimator:
    """Guesses the size of a text's key set, without searching for it."""

    classes: list[int]  # the size classes that its training texts had
    regression: Regression

    def probabilities(self, signals: Floats) -> Floats:
        """How likely each size class is, from (texts, signals) to (texts, size classes)."""
        standardised = standardise(signals, self.regression.mean, self.regression.scale)
        probabilities = np.zeros((len(signals), len(SIZE_CLASSES)))
        probabilities[:, self.classes] = self.regression.probabilities(standardised)
        return probabilities


def drift_scores(probabilities: Floats) -> Floats:
    """The expected size class, from 0 to 2."""
    return probabilities @ np.arange(len(SIZE_CLASSES))


@dataclass(frozen=True)
class StoredMonitor:
    """A fitted estimator, with the model that it watches and the scores that count as usual."""

    model: str
    seed: int
    weights_checksum: str
    estimator: Estimator
    reference: list[float]  # the drift scores of texts that the estimator was not fitted on

    def save(self, path: Path) -> None:
        estimator = {"classes": self.estimator.classes, "regression": self.estimator.regression.as_data()}
        write_stamped(path, vars(self) | {"estimator": estimator})

    @classmethod
    def load(cls, path: Path) -> Self:
        plain = read_stamped(path)
        stored = plain.pop("estimator")
        estimator = Estimator(stored["classes"], Regression.from_data(stored["regression"]))
        return cls(estimator=estimator, **plain)
