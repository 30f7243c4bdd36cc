"""A linguistic classifier as plain data, which holds all that it needs but its tagger."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from seedlens.errors import InputError
from seedlens.formats import stamp, unstamp
from seedlens.linguistic.feature import Feature, Tagging
from seedlens.linguistic.tagged import Tagged
from seedlens.linguistic.values import feature_values

Floats = NDArray[np.float64]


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


@dataclass(frozen=True)
class LinguisticModel:
    labels: list[str]
    cleaning: dict[str, bool]
    tagging: Tagging
    features: list[Feature]
    regression: Regression

    def standardised(self, tagged: Tagged) -> Floats:
        """Shape (texts, features)."""
        return standardise(feature_values(self.features, tagged), self.regression.mean, self.regression.scale)

    def save(self, path: Path) -> None:
        regression = {name: np.asarray(value).tolist() for name, value in self.regression._asdict().items()}
        path.write_text(stamp(asdict(self) | {"regression": regression}))

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            plain = unstamp(path.read_text(), path)
            regression: dict[str, Any] = {k: v if k == "c" else np.array(v) for k, v in plain["regression"].items()}
        except (OSError, KeyError, UnicodeError):
            raise InputError(f"{path} is not a linguistic model. Give a file in a study's linguistic/models.") from None
        features = [Feature(**feature) for feature in plain["features"]]
        return cls(plain["labels"], plain["cleaning"], Tagging(**plain["tagging"]), features, Regression(**regression))
