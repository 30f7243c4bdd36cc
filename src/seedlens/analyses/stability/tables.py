"""The stability table, text by text, the agreement table that sums it up, and the floor that rounding sets."""

import math
from collections.abc import Iterable, Sequence
from itertools import product
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from seedlens.explain.store import TextMaps, read_explanations
from seedlens.settings.analyses import StabilitySettings
from seedlens.stats.agreement import correlations
from seedlens.stats.arrays import Indices
from seedlens.stats.consensus import SeedsNeeded, seeds_needed_between
from seedlens.stats.maps import comparable, is_concordant
from seedlens.stats.paired import LEVEL
from seedlens.stats.stability import Measured, Stability, mean_pairwise_r, measure
from seedlens.storage.files import Files
from seedlens.storage.tables import Tables, concatenate, rows_where, with_key

type Subset = tuple[str, Indices]  # its name, and the places of its seeds among a text's maps


class _AgreementRow(NamedTuple):
    subset: str
    size: int
    texts: int
    concordant_texts: int
    compared_texts: int
    constant_maps: int
    pairwise_r: float
    pairwise_low: float
    pairwise_high: float
    split_half_r: float
    spearman_r: float
    top_overlap: float
    top_overlap_chance: float
    words: float
    words_for_80: float
    words_for_80_of_mean: float
    median_snr: float
    non_uniform_share: float
    seeds_needed: float
    seeds_needed_low: float
    seeds_needed_high: float


def correlation_tables(explanations: Files, members: pd.DataFrame, settings: StabilitySettings) -> Tables:
    """The first two tables, for every model and method. `members` is the table `subsets`."""
    parts = []
    for model, method in product(explanations.values("model"), explanations.values("method")):
        by_seed = explanations.where(model=model, method=method).by("seed")
        texts = read_explanations(list(by_seed.values()))
        subsets = _subsets_of(rows_where(members, model=model), list(by_seed))
        parts.append(stability_tables(model, method, texts, subsets, settings.splits, settings.top_words))
    return concatenate(parts)


def _subsets_of(members: pd.DataFrame, seeds: Sequence[int]) -> list[Subset]:
    """One model's rows of the subsets table, as indices into `seeds`."""
    groups = members.groupby(["subset", "size"], sort=False)["seed"]
    return [(name, pd.Index(seeds).get_indexer(chosen)) for (name, _), chosen in groups]


def stability_tables(
    model: str, method: str, texts: Iterable[TextMaps], subsets: Sequence[Subset], splits: int, top_words: int
) -> Tables:
    """Measure each subset of two or more seeds, on the texts to which they all give one class."""
    subsets = [(name, members) for name, members in subsets if len(members) > 1]
    # Subsets often coincide, as `all` and `equivalent` do when every seed passes, and are then measured once.
    measured: dict[tuple[int, ...], dict[str, Measured]] = {tuple(members): {} for _, members in subsets}
    explained = 0
    for text in texts:
        explained += 1
        for chosen, by_text in measured.items():
            if is_concordant(text.labels[list(chosen)]):
                by_text[text.text_id] = measure(text.maps[list(chosen)], splits, top_words)

    text_rows = []
    subset_rows = []
    for name, members in subsets:
        by_text = measured[tuple(members)]
        for text_id, found in by_text.items():
            text_rows.append({"subset": name, "size": len(members), "text_id": text_id, **found.stability._asdict()})
        subset_rows.append(_agreement_row(name, len(members), explained, list(by_text.values())))
    agreement = pd.DataFrame(subset_rows, columns=_AgreementRow._fields)
    tables = {
        "stability": pd.DataFrame(text_rows, columns=["subset", "size", "text_id", *Stability._fields]),
        "agreement": agreement.astype(dict.fromkeys(SeedsNeeded._fields, "Int64")),
    }
    return with_key(tables, model=model, method=method)


def _agreement_row(subset: str, size: int, texts: int, concordant: Sequence[Measured]) -> _AgreementRow:
    """Sum up one subset, over the concordant texts on which two of its maps can be compared."""
    compared = [text for text in concordant if text.stability.maps > 1]
    table = pd.DataFrame([text.stability for text in compared], columns=Stability._fields, dtype=float)
    means = table.mean()
    pairwise_r, pairwise_low, pairwise_high = mean_pairwise_r(compared)
    return _AgreementRow(
        subset=subset,
        size=size,
        texts=texts,
        concordant_texts=len(concordant),
        compared_texts=len(compared),
        constant_maps=sum(text.stability.constant_maps for text in concordant),
        pairwise_r=pairwise_r,
        pairwise_low=pairwise_low,
        pairwise_high=pairwise_high,
        split_half_r=means["split_half_r"],
        spearman_r=means["spearman_r"],
        top_overlap=means["top_overlap"],
        top_overlap_chance=means["top_overlap_chance"],
        words=means["words"],
        words_for_80=means["words_for_80"],
        words_for_80_of_mean=means["words_for_80_of_mean"],
        median_snr=table["snr"].median(),
        non_uniform_share=(table["uniform_p"] < LEVEL).mean(),
        **seeds_needed_between(pairwise_r, pairwise_low, pairwise_high)._asdict(),
    )


def rounding_table(exact: Path, rounded: Path) -> pd.DataFrame:
    """The noise floor: how one seed's float32 maps correlate with its float64 ones."""
    rows = []
    for text in read_explanations([exact, rounded]):
        used, maps = comparable(text.maps)
        rows.append({"text_id": text.text_id, "r": correlations(maps)[0, 1] if used.all() else math.nan})
    return pd.DataFrame(rows, columns=["text_id", "r"])
