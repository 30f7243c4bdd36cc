"""What the report says about how far maps agree."""

import pandas as pd

from seedlens.analyses.results import Results
from seedlens.analyses.stability.examples import Example
from seedlens.analyses.stability.figures import SEEDS_SHOWN
from seedlens.stats.arrays import Floats


def rounding_r(results: Results, model: str, method: str) -> pd.Series:
    """For each text, the correlation between one seed's float32 and float64 maps: the most that seeds could agree."""
    return results.rows("rounding", model=model, method=method)["r"].dropna()


def shown_maps(example: Example) -> dict[int, Floats]:
    """The maps of the first few seeds, by seed."""
    return dict(zip(example.seeds[:SEEDS_SHOWN], example.maps, strict=False))
