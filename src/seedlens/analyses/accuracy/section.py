"""What the report says about a model's accuracy."""

from typing import NamedTuple

import pandas as pd

from seedlens.analyses.results import Results
from seedlens.linguistic.feature import LINGUISTIC
from seedlens.stats.equivalence import Z_LIMIT, z_statistic


class Accuracy(NamedTuple):
    """How a model's seeds did on the test set."""

    test: pd.DataFrame  # each seed's row of `accuracy`
    best: pd.Series  # the highest of those
    equivalent: pd.Series  # the equivalent set's row of `equivalence`

    @property
    def unlearned_seeds(self) -> list[int]:
        return self.test["seed"][~self.test["learned"]].tolist()

    @property
    def is_below_best(self) -> bool:
        """Whether the best seed is significantly better than every equivalent one."""
        return bool(z_statistic(self.best["accuracy"], self.equivalent["max"], self.best["texts"]) >= Z_LIMIT)


def accuracy_of(results: Results, model: str) -> Accuracy:
    test = results.rows("accuracy", model=model, split="test")
    return Accuracy(
        test=test,
        best=test.loc[test["accuracy"].idxmax()],
        equivalent=results.rows("equivalence", model=model, subset="equivalent").iloc[0],
    )


def linguistic_accuracies(results: Results) -> pd.Series:
    """The test accuracy of each linguistic model, by name, to set beside the transformers'."""
    return results.rows("linguistic", split="test").set_index("model")["accuracy"][list(LINGUISTIC)]
