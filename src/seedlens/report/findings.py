"""What the report says about one model, worked out from the tables."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import pandas as pd

from seedlens.analyses.equivalent import equivalent_seeds
from seedlens.analyses.stability.examples import Example, read_examples
from seedlens.stats.comparison import rank_correlation
from seedlens.stats.consensus import ConsensusMap, consensus
from seedlens.stats.equivalence import Z_LIMIT, z_statistic
from seedlens.storage.layout import Layout
from seedlens.storage.tables import rows_where

# A rule is nearly as good as the models when it has this much of their lead over chance.
_NEARLY = 0.8
_SHORTCUT_LEVEL = 0.01
_SUSPECT_SHARE = 0.5
_FEWEST_TEXTS_TO_SUSPECT = 10


@dataclass(frozen=True)
class MethodFindings:
    name: str
    agreement: pd.DataFrame
    headline: pd.Series | None  # the equivalent set's row of `agreement`, if it has texts to compare
    examples: list[Example]
    example_rows: pd.DataFrame
    rounding: pd.Series
    consensus: pd.DataFrame
    clusters: pd.DataFrame

    @property
    def example_consensus(self) -> list[ConsensusMap]:
        return [consensus(example.maps) for example in self.examples]

    def seeds_needed(self, share: float) -> float:
        """Enough for this share of the texts. NaN if no number is."""
        needed = self.consensus["seeds_needed"].sort_values().to_numpy(float)
        return needed[math.ceil(share * len(needed)) - 1] if len(needed) else math.nan


class ModelFindings:
    def __init__(self, layout: Layout, name: str, methods: Sequence[str], rows: Callable[..., pd.DataFrame]) -> None:
        def table(table_name: str) -> pd.DataFrame:
            return rows(table_name, model=name)

        self.name = name
        self.accuracy, self.equivalence, self.timing = table("accuracy"), table("equivalence"), table("timing")
        self.search = table("search")
        self.test = rows_where(self.accuracy, split="test")
        self.unlearned = self.test["seed"][~self.test["learned"]].tolist()
        self.equivalent = rows_where(self.equivalence, subset="equivalent").iloc[0]
        self.equivalent_seeds = equivalent_seeds(layout.table("subsets"), name)
        self.best = self.test.loc[self.test["accuracy"].idxmax()]
        self.is_below_best = z_statistic(self.best["accuracy"], self.equivalent["max"], self.best["texts"]) >= Z_LIMIT

        validation = rows_where(self.accuracy, split="validation")
        learners = validation[validation["learned"]]
        self.validation_score = (learners if len(learners) else validation)["balanced_accuracy"].mean()
        classes = (rows("corpus", split="validation")["texts"] > 0).sum()
        # Any rule beats models that did not learn, so it must then come near a perfect score.
        to_match = self.validation_score if len(learners) else 1
        self.shortcuts = flagged_shortcuts(rows("shortcuts"), to_match, classes)

        self.methods = []
        agreement, stability, rounding = table("agreement"), table("stability"), table("rounding")
        for method in methods:
            of_method = rows_where(agreement, method=method)
            compared = rows_where(of_method[of_method["compared_texts"] > 0], subset="equivalent")
            examples = read_examples(layout.examples(name, method))
            shown = stability[stability["text_id"].isin([example.text.text_id for example in examples])]
            self.methods.append(
                MethodFindings(
                    method,
                    of_method,
                    compared.iloc[0] if len(compared) else None,
                    examples,
                    rows_where(shown, method=method),
                    rows_where(rounding, method=method)["r"].dropna(),
                    rows_where(table("consensus"), method=method),
                    rows_where(table("clusters"), method=method),
                )
            )
        faithful = rows_where(table("faithfulness"), kind="single", measure="comprehensiveness")
        both = faithful.merge(rows_where(agreement, subset="equivalent"), on="method")[["value", "pairwise_r"]]
        self.faithful_and_stable = rank_correlation(*both.dropna().to_numpy(float).T)

        shares = table("complexity_shares")
        self.one_word = shares[shares["words"].astype(str) == "1"]
        is_common = self.one_word["decisions"] >= _FEWEST_TEXTS_TO_SUSPECT * len(self.equivalent_seeds)
        self.suspect_classes = self.one_word[is_common & (self.one_word["share"] >= _SUSPECT_SHARE)]


def flagged_shortcuts(rules: pd.DataFrame, models_score: float, classes: int) -> pd.DataFrame:
    """The rules that beat chance significantly, and nearly match the models' balanced accuracy."""
    chance = 1 / classes
    near = rules["balanced_accuracy"] - chance >= _NEARLY * (models_score - chance)
    return rules[near & (rules["p"] < _SHORTCUT_LEVEL)]
