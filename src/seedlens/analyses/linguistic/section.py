"""What the report says about the linguistic models."""

import pandas as pd

from seedlens.analyses.results import Results
from seedlens.linguistic.feature import AUTOMATIC, CONTROLS, LINGUISTIC
from seedlens.linguistic.mining import TOP
from seedlens.stats.paired import LEVEL
from seedlens.storage.tables import rows_where

MODELS = LINGUISTIC


def scores(results: Results) -> pd.DataFrame:
    """The scores of the linguistic models, their controls and the transformers, on the splits that were not mined."""
    every_split = pd.concat([results.rows("linguistic"), results.rows("comparison")])
    # Validation texts are mined, so they would flatter LING-LR-A.
    return every_split[every_split["split"] != "validation"]


def scores_on_test(results: Results) -> pd.DataFrame:
    """The test set's `scores`, indexed by model."""
    return rows_where(scores(results), split="test").set_index("model")


def added_features(results: Results) -> pd.DataFrame:
    """For each feature that LING-LR-A added, its coefficient's row for the class that it favours most."""
    coefficients = results.rows("coefficients", model=AUTOMATIC, added=True)
    return coefficients.loc[coefficients.groupby("feature", sort=False)["coefficient"].idxmax()]


def unbeaten_controls(results: Results) -> list[str]:
    """The controls that LING-LR-A is not significantly better than."""
    test = scores_on_test(results)
    controls = test.loc[list(CONTROLS)]
    is_beaten = (controls["accuracy"] < test["accuracy"][AUTOMATIC]) & (controls["against_a_p"] < LEVEL)
    return controls.index[~is_beaten].tolist()


def top_words(results: Results, table: str) -> pd.DataFrame:
    """The paper's list of words, from one of the tables of word lists."""
    return results.rows(table, list=TOP)
