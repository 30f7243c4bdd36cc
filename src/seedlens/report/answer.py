"""The box that opens the report: a model's main result from each of several analyses."""

from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd

from seedlens.analyses.accuracy.section import Accuracy, accuracy_of
from seedlens.analyses.complexity.section import one_word_share
from seedlens.analyses.consensus.section import seeds_needed
from seedlens.analyses.results import Results
from seedlens.analyses.stability.section import rounding_r


class Answer(NamedTuple):
    """By the main method. A number that the study does not give is NaN."""

    accuracy: Accuracy
    headline: pd.Series | None
    rounding_r: float
    r_by_other_methods: dict[str, float]
    seeds_for_typical_text: float
    seeds_for_nine_in_ten: float
    one_word_share: float


def answer_for(results: Results, model: str, methods: Sequence[str]) -> Answer:
    """The main method comes first in `methods`."""
    main, *others = methods
    headlines = {method: results.headline(model, method) for method in others}
    return Answer(
        accuracy=accuracy_of(results, model),
        headline=results.headline(model, main),
        rounding_r=rounding_r(results, model, main).mean(),
        r_by_other_methods={method: row["pairwise_r"] for method, row in headlines.items() if row is not None},
        seeds_for_typical_text=seeds_needed(results, model, main, 0.5),
        seeds_for_nine_in_ten=seeds_needed(results, model, main, 0.9),
        one_word_share=one_word_share(results, model),
    )
