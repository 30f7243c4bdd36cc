"""The accuracy, equivalence and subsets tables."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from seedlens.stats.accuracy import balanced_accuracy, has_learned, majority_share
from seedlens.stats.equivalence import largest_equivalent, spread, subsets
from seedlens.stats.maps import is_concordant
from seedlens.stats.paired import PairedTests, paired_tests
from seedlens.storage.parquet import read_details, read_parquet
from seedlens.storage.tables import Tables


def equivalence_tables(
    model: str, test: pd.DataFrame, texts: int, outcomes: tuple[NDArray[Any], NDArray[Any]] | None = None
) -> Tables:
    """`test` has each seed's `accuracy`, and whether it `learned`.

    `outcomes` are the true classes (texts,) and the predicted ones (seeds, texts), which the paired tests need.
    """
    accuracies, rows, members = test["accuracy"].to_numpy(), [], []
    for name, chosen in subsets(accuracies, texts, test["learned"].to_numpy()):
        key = {"model": model, "subset": name, "size": len(chosen)}
        row = key | spread(accuracies[chosen], texts)._asdict()
        if outcomes is not None:
            truth, predicted = outcomes[0], outcomes[1][chosen]
            row |= dict.fromkeys([*PairedTests._fields, "concordant_share"], np.nan)
            if len(chosen) > 1:
                row |= paired_tests(predicted == truth)._asdict()
                row["concordant_share"] = is_concordant(predicted).mean()
        rows.append(row)
        members += [key | {"seed": seed} for seed in test["seed"].iloc[chosen]]
    return {"equivalence": pd.DataFrame(rows), "subsets": pd.DataFrame(members)}


def prediction_tables(model: str, files: Mapping[int, Path]) -> Tables:
    """All three tables, from each seed's predictions."""
    first_file = next(iter(files.values()))
    first, classes = read_parquet(first_file).to_pandas(), pd.Index(read_details(first_file)["labels"])
    predictions = (read_parquet(path, ["prediction"])["prediction"].to_pandas() for path in files.values())
    all_truth = classes.get_indexer(first["label"])
    all_predicted = np.stack(list(map(classes.get_indexer, predictions)))

    parts, outcomes = {}, {}
    for split, texts in first.groupby("split", sort=False):
        truth, predicted = outcomes[split] = all_truth[texts.index], all_predicted[:, texts.index]
        accuracies, majority = (predicted == truth).mean(axis=1), majority_share(truth)
        parts[split] = pd.DataFrame(
            {
                "model": model,
                "seed": list(files),
                "split": split,
                "accuracy": accuracies,
                "balanced_accuracy": [balanced_accuracy(truth, of_seed) for of_seed in predicted],
                "majority_share": majority,
                "learned": has_learned(accuracies, len(truth), majority),
                "texts": len(truth),
                "truncated_share": texts["truncated"].mean(),
            }
        )
    tables = equivalence_tables(model, parts["test"], len(outcomes["test"][0]), outcomes["test"])
    return {"accuracy": pd.concat(parts.values(), ignore_index=True), **tables}


def equivalent_on_validation(files: Mapping[int, Path]) -> list[int]:
    """The largest equivalent set among the seeds that learned, judged without any test text."""
    accuracies, texts = {}, 0
    for seed, path in files.items():
        rows = read_parquet(path, ["split", "label", "prediction"]).to_pandas().query("split == 'validation'")
        accuracy, texts = (rows["label"] == rows["prediction"]).mean(), len(rows)
        if has_learned(accuracy, texts, majority_share(rows["label"].to_numpy())):
            accuracies[seed] = accuracy
    return [list(accuracies)[i] for i in largest_equivalent(np.array(list(accuracies.values())), texts)]
