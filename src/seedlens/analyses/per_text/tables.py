"""How a text's stability goes with its length, the seeds' confidence and the size of its key sets."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from seedlens.analyses.concordant import EquivalentMaps
from seedlens.stats.comparison import rank_correlation
from seedlens.storage.parquet import read_parquet
from seedlens.storage.tables import Tables, rows_where, with_key

TRAITS = frozendict(words="Words seen", confidence="Mean confidence", key_set_size="Median key set size")


def per_text_tables(maps: EquivalentMaps, stability: pd.DataFrame, key_sets: pd.DataFrame) -> Tables:
    """Each text's stability beside its TRAITS, and how each trait goes with stability.

    `stability` has the equivalent subsets' rows of that table, and `key_sets` is the table `complexity`.
    """
    texts = rows_where(stability, model=maps.model, method=maps.method)
    texts = texts[["text_id", "pairwise_r", "words"]].dropna().set_index("text_id")
    texts["confidence"] = _mean_confidence(maps.files) if len(texts) else np.nan

    key_sets = key_sets[(key_sets["model"] == maps.model) & key_sets["seed"].isin(maps.seeds)]
    texts["key_set_size"] = key_sets.groupby("text_id")["key_set_size"].median().reindex(texts.index)

    trends = pd.DataFrame([_trend(texts, trait) for trait in TRAITS])
    return with_key({"per_text": texts.reset_index(), "trends": trends}, model=maps.model, method=maps.method)


def _mean_confidence(explanations: Sequence[Path]) -> pd.Series:
    """For each text's id, the probability that the seeds give to their decisions, on average."""
    tables = [read_parquet(path, ["text_id", "probability"]) for path in explanations]
    confidence = np.mean([table["probability"].to_numpy() for table in tables], axis=0)
    return pd.Series(confidence, index=tables[0]["text_id"].to_pylist())


def _trend(texts: pd.DataFrame, trait: str) -> dict[str, object]:
    """The rank correlation between stability and one trait, over the texts that have it."""
    known = texts.dropna(subset=trait)
    r, low, high = rank_correlation(known[trait].to_numpy(float), known["pairwise_r"].to_numpy(float))
    return {"trait": trait, "texts": len(known), "spearman_r": r, "low": low, "high": high}
