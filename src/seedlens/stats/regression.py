"""A fitted logistic regression, as plain data."""

from collections.abc import Mapping
from typing import Any, NamedTuple, Self

import numpy as np
from scipy.special import softmax

from seedlens.stats.arrays import Floats


def standardise(values: Floats, mean: Floats, scale: Floats) -> Floats:
    """A missing value stands at the training mean, where it favours no class."""
    return np.nan_to_num((values - mean) / scale)


class Regression(NamedTuple):
    mean: Floats
    scale: Floats
    coefficients: Floats  # (classes, features); with two classes, each row gives that class's log-odds
    intercepts: Floats
    c: float

    def probabilities(self, z: Floats) -> Floats:
        logits = z @ self.coefficients.T + self.intercepts
        return softmax(logits / 2 if len(self.intercepts) == 2 else logits, axis=1)

    def as_data(self) -> dict[str, Any]:
        return {name: np.asarray(value).tolist() for name, value in self._asdict().items()}

    @classmethod
    def from_data(cls, plain: Mapping[str, Any]) -> Self:
        return cls._make(plain[name] if name == "c" else np.array(plain[name]) for name in cls._fields)
