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
    """A text with no key set, of size 0, counts as `more`."""
    return np.array([0 if size == 1 else 1 if 1 < size <= LARGEST_SIZE else 2 for size in sizes])


@dataclass(frozen=True)
class Estimator:
    classes: list[int]  # the size classes that its training texts had
    regression: Regression

    def probabilities(self, signals: Floats) -> Floats:
        """Shape (texts, size classes)."""
        regression, probabilities = self.regression, np.zeros((len(signals), len(SIZE_CLASSES)))
        probabilities[:, self.classes] = regression.probabilities(standardise(signals, *regression[:2]))
        return probabilities


def drift_scores(probabilities: Floats) -> Floats:
    """The expected size class, from 0 to 2."""
    return probabilities @ np.arange(len(SIZE_CLASSES))


@dataclass(frozen=True)
class StoredMonitor:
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
        estimator = plain.pop("estimator")
        return cls(estimator=Estimator(estimator["classes"], Regression.from_data(estimator["regression"])), **plain)
