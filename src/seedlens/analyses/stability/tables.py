"""The stability table, text by text, and the agreement table that sums it up."""

import math
from collections.abc import Iterable, Sequence
from pathlib import Path

import pandas as pd

from seedlens.explain.store import TextMaps, read_explanations
from seedlens.stats.agreement import correlations
from seedlens.stats.arrays import Indices
from seedlens.stats.maps import comparable, is_concordant
from seedlens.stats.stability import Measured, Stability, mean_pairwise_r, measure

Subset = tuple[str, Indices]

_KEY = ["model", "method", "subset", "size"]
_COUNTS = ["texts", "concordant_texts", "compared_texts", "constant_maps"]
_PAIRWISE = ["pairwise_r", "pairwise_low", "pairwise_high"]
_MEANS = [
    "split_half_r",
    "spearman_r",
    "top_overlap",
    "top_overlap_chance",
    "words",
    "words_for_80",
    "words_for_80_of_mean",
]
_OTHERS = ["median_snr", "non_uniform_share"]


def subsets_of(members: pd.DataFrame, seeds: Sequence[int]) -> list[Subset]:
    """One model's rows of the subsets table, as indices into `seeds`."""
    groups = members.groupby(["subset", "size"], sort=False)["seed"]
    return [(name, pd.Index(seeds).get_indexer(chosen)) for (name, _), chosen in groups]


def stability_tables(
    model: str, method: str, texts: Iterable[TextMaps], subsets: Sequence[Subset], splits: int, top_words: int
) -> dict[str, pd.DataFrame]:
    """Each subset of two or more models is measured on the texts to which they all give one class."""
    subsets = [(name, members) for name, members in subsets if len(members) > 1]
    # Subsets often coincide, as `all` and `equivalent` do when every seed passes.
    found: dict[tuple[int, ...], dict[str, Measured]] = {tuple(members): {} for _, members in subsets}
    count = 0
    for text in texts:
        count += 1
        for chosen, by_text in found.items():
            if is_concordant(text.labels[list(chosen)]):
                by_text[text.text_id] = measure(text.maps[list(chosen)], splits, top_words)

    rows, summaries = [], []
    for name, members in subsets:
        key, by_text = (model, method, name, len(members)), found[tuple(members)]
        rows += [(*key, text_id, *measured.stability) for text_id, measured in by_text.items()]
        summaries.append((*key, count, *_summary(list(by_text.values()))))
    return {
        "stability": pd.DataFrame(rows, columns=[*_KEY, "text_id", *Stability._fields]),
        "agreement": pd.DataFrame(summaries, columns=_KEY + _COUNTS + _PAIRWISE + _MEANS + _OTHERS),
    }


def _summary(concordant: list[Measured]) -> list[float]:
    compared = [text for text in concordant if text.stability.maps > 1]
    table = pd.DataFrame([text.stability for text in compared], columns=list(Stability._fields), dtype=float)
    return [
        len(concordant),
        len(compared),
        sum(text.stability.constant_maps for text in concordant),
        *mean_pairwise_r(compared),
        *table[_MEANS].mean(),
        table["snr"].median(),
        (table["uniform_p"] < 0.05).mean(),
    ]


def rounding_table(model: str, method: str, exact: Path, rounded: Path) -> pd.DataFrame:
    """The noise floor: how one model's float32 maps correlate with its float64 ones."""
    rows = []
    for text in read_explanations([exact, rounded]):
        maps = comparable(text.maps)[1]
        rows.append((model, method, text.text_id, correlations(maps)[0, 1] if len(maps) == 2 else math.nan))
    return pd.DataFrame(rows, columns=["model", "method", "text_id", "r"])
