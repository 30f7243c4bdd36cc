"""One-feature rules that predict the label: a character, a word, or a length threshold."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
import scipy
from numpy.typing import NDArray

from seedlens.corpus.word_table import Text
from seedlens.stats.accuracy import balanced_accuracy

_RULES_PER_KIND = 5
_LENGTH_THRESHOLDS = 100


def _kinds(train: Sequence[Text]) -> Iterator[tuple[str, Callable[[Text], set[str]]]]:
    """Each kind of feature, with the function that gives those which a text has."""

    def longer_than(length: Callable[[Text], int]) -> Callable[[Text], set[str]]:
        levels = np.linspace(0, 1, _LENGTH_THRESHOLDS)
        cuts = np.unique(np.quantile([length(text) for text in train], levels, method="lower")).tolist()
        return lambda text: {str(cut) for cut in cuts if length(text) > cut}

    yield "character", lambda text: set(text.text)
    yield "word", lambda text: {word.lower() for word in text.words}
    yield "words over", longer_than(lambda text: len(text.spans))
    yield "characters over", longer_than(lambda text: len(text.text))


def _best_rules(train: Sequence[Text], features_of: Callable[[Text], set[str]]) -> Iterator[tuple[str, str, str]]:
    """The features with the best balanced accuracy, each with the class to answer with it and without it."""
    sizes = Counter(text.label for text in train)
    counts: dict[str, Counter[str]] = {label: Counter() for label in sorted(sizes)}
    for text in train:
        counts[text.label].update(features_of(text))
    shares = pd.DataFrame(counts).fillna(0).sort_index() / pd.Series(sizes)
    for feature in (shares.max(axis=1) - shares.min(axis=1)).nlargest(_RULES_PER_KIND).index:
        yield feature, shares.loc[feature].idxmax(), shares.loc[feature].idxmin()


def _association_p(present: NDArray[np.bool_], in_class: NDArray[np.bool_]) -> float:
    table = [[np.sum(a & b) for b in (in_class, ~in_class)] for a in (present, ~present)]
    return float(scipy.stats.fisher_exact(table, alternative="greater").pvalue)


def shortcut_table(train: Sequence[Text], validation: Sequence[Text]) -> pd.DataFrame:
    """The best rules of each kind, chosen on train and scored on validation."""
    truth = np.array([text.label for text in validation])
    rows: list[tuple[Any, ...]] = []
    for kind, features_of in _kinds(train):
        features = [features_of(text) for text in validation]
        for feature, then, otherwise in _best_rules(train, features_of):
            present = np.array([feature in found for found in features])
            score = balanced_accuracy(truth, np.where(present, then, otherwise))
            rows.append((kind, feature, then, otherwise, score, _association_p(present, truth == then)))
    table = pd.DataFrame(rows, columns=["kind", "feature", "then", "otherwise", "balanced_accuracy", "p"])
    return table.sort_values("balanced_accuracy", ascending=False, kind="stable", ignore_index=True)
