"""A fitted logistic regression, as plain data."""

from collections.abc import Mapping
from typing import Any, NamedTuple, Self

import numpy as np
from scipy.special import softmax

from seedlens.stats.arrays import Floats


def standardise(values: Floats, mean: Floats, scale: Floats) -> Floats:
    """Turn (texts, features) values into standard scores. A missing one stands at the mean, and favours no class."""
    return np.nan_to_num((values - mean) / scale)


class Regression(NamedTuple):
    mean: Floats
    scale: Floats
    coefficients: Floats  # (classes, features); with two classes, each row gives that class's log-odds
    intercepts: Floats
    c: float

    def probabilities(self, z: Floats) -> Floats:
        """Shape (texts, classes), from standard scores of shape (texts, features)."""
        logits = z @ self.coefficients.T + self.intercepts
        return softmax(logits / 2 if len(self.intercepts) == 2 else logits, axis=1)

    def as_data(self) -> dict[str, Any]:
        """The fields as lists and numbers, for JSON."""
        return {name: np.asarray(value).tolist() for name, value in self._asdict().items()}

    @classmethod
    def from_data(cls, plain: Mapping[str, Any]) -> Self:
        """Read back what `as_data` gave."""
        return cls._make(plain[name] if name == "c" else np.array(plain[name]) for name in cls._fields)
