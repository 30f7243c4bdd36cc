"""The accuracy, equivalence and subsets tables."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from seedlens.stats.accuracy import balanced_accuracy, has_learned, majority_share
from seedlens.stats.arrays import Indices
from seedlens.stats.equivalence import largest_equivalent, spread, subsets
from seedlens.stats.maps import is_concordant
from seedlens.stats.paired import PairedTests, paired_tests
from seedlens.storage.parquet import read_details, read_parquet
from seedlens.storage.tables import Tables


class Outcomes(NamedTuple):
    """The true and the predicted classes of some texts."""

    truth: Indices  # (texts,)
    predicted: Indices  # (seeds, texts)


def prediction_tables(model: str, files: Mapping[int, Path]) -> Tables:
    """All three tables for one model, from each seed's predictions."""
    any_file = next(iter(files.values()))
    texts = read_parquet(any_file, ["split", "label", "truncated"]).to_pandas()
    classes = pd.Index(read_details(any_file)["labels"])
    truth = classes.get_indexer(texts["label"])
    predictions = (read_parquet(path, ["prediction"])["prediction"].to_pandas() for path in files.values())
    predicted = np.stack([classes.get_indexer(of_seed) for of_seed in predictions])

    outcomes = {}
    accuracy = {}
    for split, of_split in texts.groupby("split", sort=False):
        outcomes[split] = Outcomes(truth[of_split.index], predicted[:, of_split.index])
        key = {"model": model, "seed": list(files), "split": split}
        truncated = {"truncated_share": of_split["truncated"].mean()}
        accuracy[split] = pd.DataFrame(key | _accuracy_columns(outcomes[split]) | truncated)
    test = outcomes["test"]
    tables = equivalence_tables(model, accuracy["test"], len(test.truth), test)
    return {"accuracy": pd.concat(accuracy.values(), ignore_index=True), **tables}


def _accuracy_columns(outcomes: Outcomes) -> dict[str, object]:
    """Each seed's accuracy on one split, and what to read it against."""
    truth, predicted = outcomes
    accuracies = (predicted == truth).mean(axis=1)
    majority = majority_share(truth)
    return {
        "accuracy": accuracies,
        "balanced_accuracy": [balanced_accuracy(truth, of_seed) for of_seed in predicted],
        "majority_share": majority,
        "learned": has_learned(accuracies, len(truth), majority),
        "texts": len(truth),
    }


def equivalence_tables(model: str, test: pd.DataFrame, texts: int, outcomes: Outcomes | None = None) -> Tables:
    """The paper's Table 1, and the seeds in each of its subsets.

    `test` has each `seed`, its `accuracy` on `texts` test texts, and whether it `learned`. With `outcomes`, each subset
    gets the paired tests too.
    """
    accuracies = test["accuracy"].to_numpy()
    rows = []
    members = []
    for name, chosen in subsets(accuracies, texts, test["learned"].to_numpy()):
        key = {"model": model, "subset": name, "size": len(chosen)}
        row = key | spread(accuracies[chosen], texts)._asdict()
        if outcomes is not None:
            row |= _paired_columns(outcomes.truth, outcomes.predicted[chosen])
        rows.append(row)
        members += [key | {"seed": seed} for seed in test["seed"].iloc[chosen]]
    return {"equivalence": pd.DataFrame(rows), "subsets": pd.DataFrame(members)}


def _paired_columns(truth: Indices, predicted: Indices) -> dict[str, object]:
    """How one subset's seeds differ text by text, which takes two of them."""
    if len(predicted) < 2:
        return dict.fromkeys([*PairedTests._fields, "concordant_share"], np.nan)
    return paired_tests(predicted == truth)._asdict() | {"concordant_share": is_concordant(predicted).mean()}


def equivalent_on_validation(files: Mapping[int, Path]) -> list[int]:
    """The largest equivalent set among the seeds that learned, judged without any test text."""
    seeds = []
    accuracies = []
    texts = 0
    for seed, path in files.items():
        rows = read_parquet(path, ["split", "label", "prediction"]).to_pandas().query("split == 'validation'")
        texts = len(rows)
        accuracy = (rows["label"] == rows["prediction"]).mean()
        if has_learned(accuracy, texts, majority_share(rows["label"].to_numpy())):
            seeds.append(seed)
            accuracies.append(accuracy)
    return [seeds[i] for i in largest_equivalent(np.array(accuracies), texts)]
