"""Tables that compare explanation methods: with each other, with the model's behaviour, and with people's marks."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from seedlens.analyses.concordant import by_every_method
from seedlens.corpus.rationales import marked_words
from seedlens.corpus.word_table import read_words
from seedlens.explain.store import TextMaps
from seedlens.stats.arrays import Floats
from seedlens.stats.consensus import consensus
from seedlens.stats.jackknife import mean_over_both
from seedlens.stats.maps import standard_scores
from seedlens.stats.plausibility import by_chance, plausibility
from seedlens.storage.layout import Layout
from seedlens.storage.parquet import read_parquet
from seedlens.storage.tables import Tables

KINDS = ("single", "consensus")
_FAITHFULNESS = ("comprehensiveness", "sufficiency")
_PLAUSIBILITY = ("average_precision", "overlap")
_ESTIMATES = [f"{name}{end}" for name in ("value", "over_random", "over_single") for end in ("", "_low", "_high")]


def method_tables(layout: Layout, judged_seeds: Mapping[str, int], methods: Sequence[str]) -> Iterator[Tables]:
    """For each model. `judged_seeds` says on how many of its seeds faithfulness was measured."""
    phrases = dict(zip(*read_parquet(layout.rationales).to_pydict().values(), strict=True))
    marks = {text.text_id: marked_words(text, phrases[text.text_id]) for text in read_words(layout.explained)}
    for model, places in judged_seeds.items():
        marked = by_every_method(layout, model, methods) if any(phrases.values()) else []
        by_seed = [read_parquet(layout.faithfulness(model, place))["scores"].to_pylist() for place in range(places)]
        scores = np.array(list(zip(*filter(None, by_seed), strict=True)))
        yield {
            "method_agreement": method_agreement(model, methods, by_every_method(layout, model, methods)),
            "faithfulness": quality_table(model, methods, _FAITHFULNESS, scores),
            "plausibility": plausibility_table(model, methods, marked, marks),
        }


def method_agreement(model: str, methods: Sequence[str], texts: Iterable[TextMaps]) -> pd.DataFrame:
    """The correlation between two methods on one model. Maps have shape (methods, models, words)."""
    by_text = []
    for text in texts if len(methods) > 1 else ():
        if (seen := np.isfinite(text.maps).all(axis=(0, 1))).any():
            scores = standard_scores(text.maps[..., seen].astype(np.float64))
            by_text.append(np.einsum("asw,bsw->abs", scores, scores) / seen.sum())
    rows = [
        (model, methods[a], methods[b], len(by_text), *mean_over_both(np.array([r[a, b] for r in by_text])))
        for a, b in combinations(range(len(methods) if by_text else 0), 2)
    ]
    return pd.DataFrame(rows, columns=["model", "method", "other_method", "texts", "r", "low", "high"])


def quality_table(model: str, methods: Sequence[str], measures: Sequence[str], scores: Floats) -> pd.DataFrame:
    """`scores` has shape (texts, models, maps, measures). The maps are a random one, then each method's `KINDS`."""
    rows = []
    named = [("random", "single"), *((method, kind) for method in methods for kind in KINDS)]
    for i, (method, kind) in enumerate(named if scores.size else ()):
        for j, measure in enumerate(measures):
            values = scores[:, :, i, j]
            over_random = mean_over_both(values - scores[:, :, 0, j]) if i else [np.nan] * 3
            over_single = mean_over_both(values - scores[:, :, i - 1, j]) if kind == "consensus" else [np.nan] * 3
            estimates = *mean_over_both(values), *over_random, *over_single
            rows.append((model, method, kind, measure, *values.shape, *estimates))
    return pd.DataFrame(rows, columns=["model", "method", "kind", "measure", "texts", "seeds", *_ESTIMATES])


def plausibility_table(
    model: str, methods: Sequence[str], texts: Iterable[TextMaps], marks: Mapping[str, NDArray[np.bool_]]
) -> pd.DataFrame:
    """On the texts in which the models see both marked and unmarked words."""
    by_text = []
    for text in texts:
        seen = np.isfinite(text.maps).all(axis=(0, 1))
        if not 0 < (marked := marks[text.text_id][seen]).sum() < len(marked):
            continue
        scores = [np.array(by_chance(marked))[:, None]]
        for maps in text.maps[..., seen]:
            scores += [plausibility(maps, marked), plausibility(consensus(maps).mean[None], marked)]
        by_text.append(np.transpose(np.broadcast_arrays(*scores), (2, 0, 1)))
    return quality_table(model, methods, _PLAUSIBILITY, np.array(by_text))
