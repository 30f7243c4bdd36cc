"""How a text's stability goes with its length, the models' confidence and the size of its key sets."""

import numpy as np
import pandas as pd

from seedlens.analyses.equivalent import equivalent_seeds
from seedlens.stats.comparison import rank_correlation
from seedlens.storage.layout import Layout
from seedlens.storage.parquet import read_parquet
from seedlens.storage.tables import Tables, read_table, with_key

TRAITS = {"words": "Words seen", "confidence": "Mean confidence", "key_set_size": "Median key set size"}


def per_text_tables(layout: Layout, model: str, method: str) -> Tables:
    seeds = equivalent_seeds(layout.table("subsets"), model)
    texts = read_table(layout.table("stability"), model=model, method=method, subset="equivalent")
    texts = texts[["text_id", "pairwise_r", "words"]].dropna().set_index("text_id")
    texts["confidence"] = np.nan
    if len(texts):
        files = [read_parquet(layout.explanations(model, method, seed), ["text_id", "probability"]) for seed in seeds]
        confidence = np.mean([file["probability"].to_numpy() for file in files], axis=0)
        texts["confidence"] = pd.Series(confidence, files[0]["text_id"].to_pylist())
    key_sets = read_table(layout.table("complexity"), model=model)
    texts["key_set_size"] = (
        key_sets[key_sets["seed"].isin(seeds)].groupby("text_id")["key_set_size"].median().reindex(texts.index)
    )
    pairs = {trait: texts[[trait, "pairwise_r"]].dropna().to_numpy(float) for trait in TRAITS}
    trends = [(trait, len(values), *rank_correlation(*values.T)) for trait, values in pairs.items()]
    tables = {
        "per_text": texts.reset_index(),
        "trends": pd.DataFrame(trends, columns=["trait", "texts", "spearman_r", "low", "high"]),
    }
    return with_key(tables, model=model, method=method)
