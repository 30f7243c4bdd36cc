"""The tables of key sets: their sizes, what masking leads to, the words that decide, and how far seeds agree."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
import scipy

from seedlens.corpus.word_table import Text
from seedlens.stats.agreement import friedman_p, pair_mean
from seedlens.stats.jackknife import mean_over_pairs, over_pairs
from seedlens.storage.tables import Tables, with_key

SIZES = ("1", "2", "3", "more", "none")
_KEY_WORDS = 20
_CONTEXT = 45


def complexity_tables(
    model: str, key_sets: pd.DataFrame, equivalent: Sequence[int], texts: Mapping[str, Text]
) -> Tables:
    """`key_sets` is as `read_key_sets` gives it. All but the first table are about the equivalent seeds."""
    listed = key_sets.assign(key_set_size=key_sets["size"].astype("Int64").mask(key_sets["size"] == 0))
    columns = ["seed", "text_id", "label", "key_set_size", "label_after", "first_size", "minimal", "masked_label"]
    chosen = key_sets[key_sets["seed"].isin(equivalent)]
    tables = {
        "complexity": listed[[*columns, "calls"]],
        "complexity_shares": _shares(chosen),
        "masking": _confusion(chosen),
        "key_words": _key_words(chosen, texts),
        "complexity_agreement": _agreement(chosen),
    }
    return with_key(tables, model=model)


def _size_classes(key_sets: pd.DataFrame) -> pd.Series:
    """Indices into SIZES."""
    return key_sets["size"].clip(upper=4).replace(0, 5) - 1


def _shares(key_sets: pd.DataFrame) -> pd.DataFrame:
    rows = []
    for label, of_class in key_sets.groupby("label"):
        as_masked = of_class["masked_label"] == label
        for index, size in enumerate(SIZES):
            has_size = _size_classes(of_class) == index
            by_seed, apart = (chosen.groupby(of_class["seed"]).mean() for chosen in (has_size, has_size & as_masked))
            rows.append((label, size, len(of_class), by_seed.mean(), by_seed.min(), by_seed.max(), apart.mean()))
    return pd.DataFrame(rows, columns=["label", "words", "decisions", "share", "lowest", "highest", "share_as_masked"])


def _confusion(key_sets: pd.DataFrame) -> pd.DataFrame:
    after = {"key set": key_sets["label_after"].fillna(key_sets["label"]), "every word": key_sets["masked_label"]}
    rows = [
        (masked, label, label_after, count, count / len(of_class))
        for masked, labels in after.items()
        for label, of_class in labels.groupby(key_sets["label"])
        for label_after, count in of_class.value_counts().sort_index().items()
    ]
    return pd.DataFrame(rows, columns=["masked", "label", "label_after", "decisions", "share"])


def _key_words(key_sets: pd.DataFrame, texts: Mapping[str, Text]) -> pd.DataFrame:
    rows = []
    for label, of_class in key_sets.groupby("label"):
        alone = of_class[of_class["size"] == 1]
        spans = [texts[row.text_id].spans[row.words[0]].tolist() for row in alone.itertuples()]
        words = [texts[text_id].text[a:b].lower() for text_id, (a, b) in zip(alone["text_id"], spans, strict=True)]
        by_word = sorted(alone.assign(word=words, span=spans).groupby("word"), key=lambda item: -len(item[1]))
        for word, found in by_word[:_KEY_WORDS]:
            example = found[found["text_id"] == found["text_id"].mode()[0]].iloc[0]
            text, (start, end) = texts[example["text_id"]].text, example["span"]
            counts = len(found), len(found) / len(of_class), found["text_id"].nunique(), found["seed"].nunique()
            context = text[max(0, start - _CONTEXT) : start], text[end : end + _CONTEXT]
            rows.append((label, word, *counts, example["text_id"], *context))
    columns = ["label", "word", "decisions", "share", "texts", "seeds", "text_id", "before", "after"]
    return pd.DataFrame(rows, columns=columns)


def _agreement(key_sets: pd.DataFrame) -> pd.DataFrame:
    """On concordant texts: Friedman's test of sizes between seeds, and Dice's overlap between their key sets."""
    seeds, sizes, overlaps, chances = key_sets["seed"].nunique(), [], [], []
    for _, of_text in key_sets.assign(size_class=_size_classes).groupby("text_id") if seeds > 1 else ():
        if of_text["label"].nunique() > 1:
            continue
        sizes.append(of_text["size_class"].to_numpy())
        if (used := of_text["size"].to_numpy() > 0).sum() > 1:
            sets, counts = of_text["words"][used], of_text["size"][used].to_numpy()
            members = np.zeros((len(sets), max(map(max, sets)) + 1))
            members[np.repeat(np.arange(len(sets)), counts), np.concatenate(sets.tolist())] = 1
            mean_size = np.add.outer(counts, counts) / 2
            overlaps.append(over_pairs(members @ members.T / mean_size, used))
            chances.append(pair_mean(np.outer(counts, counts) / of_text["seen"].iloc[0] / mean_size))
    rows = []
    if sizes:
        p = friedman_p(scipy.stats.rankdata(sizes, axis=1)) if np.ptp(sizes, axis=1).any() else 1.0
        same = np.mean(np.ptp(sizes, axis=1) == 0)
        rows.append((seeds, len(sizes), same, p, len(overlaps), *mean_over_pairs(overlaps), pd.Series(chances).mean()))
    columns = ["seeds", "texts", "same_size_share", "p", "compared_texts", "overlap", "low", "high", "overlap_chance"]
    return pd.DataFrame(rows, columns=columns)
