"""Tables on the linguistic models: their accuracy, their coefficients, and their maps beside the transformers'."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd

from seedlens.analyses.equivalent import equivalent_seeds
from seedlens.explain.store import TextMaps, read_explanations
from seedlens.linguistic.feature import AUTOMATIC, BASIC, CONTROLS, LINGUISTIC, MAPS
from seedlens.linguistic.model import LinguisticModel
from seedlens.stats.accuracy import balanced_accuracy
from seedlens.stats.agreement import correlations
from seedlens.stats.comparison import gain, gap_closed, wilson_interval
from seedlens.stats.jackknife import mean_over_both
from seedlens.stats.maps import comparable, is_concordant
from seedlens.storage.layout import Layout
from seedlens.storage.parquet import read_details, read_parquet
from seedlens.storage.tables import Tables, with_key

TRANSFORMERS = "transformers"

_COMPARED = ["gain", "z", "p", "mcnemar_p", "gap_closed", "gap_closed_low", "gap_closed_high", "against_a_p"]


def accuracy_tables(linguistic: Mapping[str, Path], transformers: Sequence[Path]) -> Tables:
    """From predictions: of each linguistic model and control, and of each equivalent transformer."""
    columns = ["split", "label", "prediction"]
    files = {name: [path] for name, path in linguistic.items()}
    if transformers:
        files[TRANSFORMERS] = list(transformers)
    texts = read_parquet(linguistic[BASIC], columns).to_pandas()
    predicted = {
        name: np.array([read_parquet(path, columns)["prediction"].to_pylist() for path in paths], dtype=object)
        for name, paths in files.items()
    }
    rows = []
    for split, chosen in texts.groupby("split", sort=False):
        truth = chosen["label"].to_numpy()
        correct = {name: (found[:, chosen.index] == truth).mean(axis=0) for name, found in predicted.items()}
        for name, right in correct.items():
            low, high = wilson_interval(right.mean(), len(truth))
            balanced = np.mean([balanced_accuracy(truth, one) for one in predicted[name][:, chosen.index]])
            features = read_details(files[name][0]).get("features")
            row = {
                "model": name,
                "split": split,
                "features": features,
                "accuracy": right.mean(),
                "low": low,
                "high": high,
            }
            row |= {"balanced_accuracy": balanced, **dict.fromkeys(_COMPARED, np.nan)}
            if name not in (BASIC, TRANSFORMERS):
                row |= gain(right, correct[BASIC])._asdict()
                closed = gap_closed(right, correct[BASIC], correct.get(TRANSFORMERS, correct[BASIC]))
                row |= zip(("gap_closed", "gap_closed_low", "gap_closed_high"), closed, strict=True)
            if name in CONTROLS:
                row["against_a_p"] = gain(correct[AUTOMATIC], right).mcnemar_p
            rows.append(row)
    table = pd.DataFrame(rows).astype({"features": "Int64"})
    is_linguistic = table["model"].isin(LINGUISTIC)
    return {"linguistic": table[is_linguistic].drop(columns="against_a_p"), "comparison": table[~is_linguistic]}


def coefficient_table(models: Mapping[str, LinguisticModel]) -> pd.DataFrame:
    basic = {feature.name for feature in models[BASIC].features}
    rows = [
        (name, feature.name, feature.name not in basic, label, coefficient, feature.note)
        for name, model in models.items()
        for feature, of_classes in zip(model.features, model.regression.coefficients.T, strict=True)
        for label, coefficient in zip(model.labels, of_classes, strict=True)
    ]
    return pd.DataFrame(rows, columns=["model", "feature", "added", "label", "coefficient", "note"])


def map_agreement_tables(layout: Layout, model: str, method: str) -> Tables:
    kinds = list(product(LINGUISTIC, MAPS))
    files = [layout.linguistic_maps(*kind) for kind in kinds]
    files += [layout.explanations(model, method, seed) for seed in equivalent_seeds(layout.table("subsets"), model)]
    found = map_agreement(read_explanations(files), len(kinds))
    rows = [(*kind, *agreement) for kind, agreement in zip(kinds, found, strict=True)]
    table = pd.DataFrame(rows, columns=["linguistic_model", "map", "texts", "r", "low", "high"])
    return with_key({"map_agreement": table}, model=model, method=method)


def map_agreement(explained: Iterable[TextMaps], linguistic: int) -> list[tuple[float, ...]]:
    """For each of the first `linguistic` maps of every text: texts compared, mean r with the others, its interval.

    A text counts where all give it one class, and the linguistic map varies over the words that the others saw.
    """
    found: list[list[np.ndarray]] = [[] for _ in range(linguistic)]
    for text in explained:
        for i, of_texts in enumerate(found):
            chosen = [i, *range(linguistic, len(text.maps))]
            used, maps = comparable(text.maps[chosen])
            if is_concordant(text.labels[chosen]) and used[0] and len(maps) > 1:
                of_texts.append(np.full(len(chosen) - 1, np.nan))
                of_texts[-1][used[1:]] = correlations(maps)[0, 1:]
    return [(len(of_texts), *mean_over_both(np.array(of_texts))) for of_texts in found]
