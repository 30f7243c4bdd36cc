"""What the report says about the linguistic models."""

import pandas as pd

from seedlens.analyses.stability.examples import LinguisticExample, linguistic_example
from seedlens.linguistic.feature import AUTOMATIC, BASIC, CONTROLS, DEFAULT_MAP, LINGUISTIC
from seedlens.linguistic.mining import TOP
from seedlens.stats.paired import LEVEL
from seedlens.storage.layout import Layout
from seedlens.storage.tables import read_table, rows_where


class LinguisticFindings:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        scores = pd.concat([read_table(layout.table(name)) for name in ("linguistic", "comparison")])
        # Validation texts are mined, so they would flatter LING-LR-A.
        self.scores = scores[scores["split"] != "validation"]
        self.test = rows_where(scores, split="test").set_index("model", drop=False)
        self.rows = self.test.loc[list(LINGUISTIC)]
        self.timing = read_table(layout.table("timing"), model="")
        self.left_out = read_table(layout.table("left_out"))
        self.map_agreement = read_table(layout.table("map_agreement"))
        self.word_lists, self.test_word_lists = (
            read_table(layout.table(n), list=TOP) for n in ("word_lists", "test_word_lists")
        )

        coefficients = read_table(layout.table("coefficients"), model=AUTOMATIC, added=True)
        self.added = coefficients.loc[coefficients.groupby("feature", sort=False)["coefficient"].idxmax()]
        controls = self.test.loc[list(CONTROLS)]
        is_behind = (controls["accuracy"] < self.test["accuracy"][AUTOMATIC]) & (controls["against_a_p"] < LEVEL)
        self.unbeaten_controls = controls["model"][~is_behind].tolist()

    def map_of(self, text_id: str, method: str = DEFAULT_MAP) -> LinguisticExample:
        return linguistic_example(self._layout.linguistic_maps(BASIC, method), text_id)
