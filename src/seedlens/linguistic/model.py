"""A linguistic classifier as plain data, which holds all that it needs but its tagger."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

from seedlens.errors import InputError
from seedlens.linguistic.feature import Feature, Tagging
from seedlens.linguistic.tagged import Tagged
from seedlens.linguistic.values import feature_values
from seedlens.stats.arrays import Floats
from seedlens.stats.regression import Regression, standardise
from seedlens.storage.formats import read_stamped, write_stamped


@dataclass(frozen=True)
class LinguisticModel:
    labels: list[str]
    cleaning: dict[str, bool]
    tagging: Tagging
    features: list[Feature]
    regression: Regression

    def standardised(self, tagged: Tagged) -> Floats:
        """What the regression reads: the features' standard scores, of shape (texts, features)."""
        return standardise(feature_values(self.features, tagged), self.regression.mean, self.regression.scale)

    def save(self, path: Path) -> None:
        """Store the model as one JSON file."""
        write_stamped(path, asdict(self) | {"regression": self.regression.as_data()})

    @classmethod
    def load(cls, path: Path) -> Self:
        """Read a model that `save` stored."""
        try:
            plain = read_stamped(path)
            regression = Regression.from_data(plain["regression"])
        except OSError, KeyError, UnicodeError:
            raise InputError(f"{path} is not a linguistic model. Give a file in a study's linguistic/models.") from None
        features = [Feature(**feature) for feature in plain["features"]]
        return cls(
            labels=plain["labels"],
            cleaning=plain["cleaning"],
            tagging=Tagging(**plain["tagging"]),
            features=features,
            regression=regression,
        )
