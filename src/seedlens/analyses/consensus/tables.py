"""The consensus tables: for each word, for each text, and as the group of models grows."""

import math
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
import pandas as pd

from seedlens.explain.store import TextMaps
from seedlens.stats.agreement import correlations, covariances, pair_mean
from seedlens.stats.consensus import consensus, group_r, seeds_needed, spearman_brown
from seedlens.stats.jackknife import FEWEST_MODELS, mean_over_texts, over_pairs
from seedlens.stats.maps import comparable
from seedlens.storage.tables import Tables, with_key

_GROUPS = (1, 2, 3, 5, 10, 20, 50, 100)
_TEXT_COLUMNS = ["text_id", "maps", "seeds_needed", "subsampled_r", "reliable_words"]
_WORD_COLUMNS = ["text_id", "position", "word", "mean", "low", "high", "reliable"]
_CURVE_COLUMNS = ["group", "texts", "measured_r", "predicted_r", "low", "high"]


def consensus_tables(
    model: str, method: str, texts: Iterable[TextMaps], words: Mapping[str, Sequence[str]], models: int
) -> Tables:
    groups = sorted(group for group in {*_GROUPS, models // 2} if 1 <= group <= models // 2)
    rows, by_word, measured, pairwise = [], [], [], []
    for text in texts:
        used, maps = comparable(text.maps)
        if len(maps) < 2:
            continue
        by_pair, shared, found = correlations(maps), covariances(maps), consensus(text.maps)
        needed = seeds_needed(pair_mean(by_pair))
        checked = math.nan if math.isnan(needed) else group_r(shared, int(needed))
        reliable = found.reliable.sum() if len(maps) >= FEWEST_MODELS else math.nan
        rows.append((text.text_id, len(maps), needed, checked, reliable))
        seen = np.flatnonzero(np.isfinite(found.mean))
        values = (
            text.text_id,
            seen,
            [words[text.text_id][i] for i in seen.tolist()],
            *(column[seen] for column in found),
        )
        by_word.append(pd.DataFrame(dict(zip(_WORD_COLUMNS, values, strict=True))).round(4))
        if len(maps) >= 2 * groups[-1]:
            measured.append([group_r(shared, group) for group in groups])
            pairwise.append(over_pairs(by_pair, used))

    curve = []
    if pairwise:
        by_text, without_each = map(np.array, zip(*pairwise, strict=True))
        for group, r in zip(groups, np.mean(measured, axis=0), strict=True):
            predicted = mean_over_texts(
                spearman_brown(by_text, group), spearman_brown(without_each, group).mean(axis=0)
            )
            curve.append((group, len(by_text), r, *predicted))
    whole = dict.fromkeys(["seeds_needed", "reliable_words"], "Int64")
    tables = {
        "consensus": pd.DataFrame(rows, columns=_TEXT_COLUMNS).astype(whole),
        "consensus_words": pd.concat(by_word or [pd.DataFrame(columns=_WORD_COLUMNS)], ignore_index=True),
        "consensus_curve": pd.DataFrame(curve, columns=_CURVE_COLUMNS),
    }
    return with_key(tables, model=model, method=method)
