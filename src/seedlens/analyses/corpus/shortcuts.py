"""One-feature rules that predict the label: a character, a word, or a length threshold."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
import scipy
from numpy.typing import NDArray

from seedlens.corpus.word_table import Text
from seedlens.stats.accuracy import balanced_accuracy

_RULES_PER_KIND = 5
_LENGTH_THRESHOLDS = 100

type _FeaturesOf = Callable[[Text], set[str]]


class _Rule(NamedTuple):
    feature: str
    then: str  # the class to answer for a text that has the feature
    otherwise: str


class _ShortcutRow(NamedTuple):
    kind: str
    feature: str
    then: str
    otherwise: str
    balanced_accuracy: float
    p: float


def shortcut_table(train: Sequence[Text], validation: Sequence[Text]) -> pd.DataFrame:
    """The best rules of each kind, chosen on train and scored on validation."""
    truth = np.array([text.label for text in validation])
    rows = []
    for kind, features_of in _kinds(train).items():
        features = [features_of(text) for text in validation]
        for feature, then, otherwise in _best_rules(train, features_of):
            present = np.array([feature in of_text for of_text in features])
            score = balanced_accuracy(truth, np.where(present, then, otherwise))
            rows.append(_ShortcutRow(kind, feature, then, otherwise, score, p=_association_p(present, truth == then)))
    table = pd.DataFrame(rows, columns=_ShortcutRow._fields)
    return table.sort_values("balanced_accuracy", ascending=False, kind="stable", ignore_index=True)


def _kinds(train: Sequence[Text]) -> dict[str, _FeaturesOf]:
    """Each kind of feature, with the function that gives those which a text has."""
    return {
        "character": lambda text: set(text.text),
        "word": lambda text: {word.lower() for word in text.words},
        "words over": _longer_than(train, lambda text: len(text.spans)),
        "characters over": _longer_than(train, lambda text: len(text.text)),
    }


def _longer_than(train: Sequence[Text], length: Callable[[Text], int]) -> _FeaturesOf:
    """The features of exceeding each quantile of the training texts' lengths."""
    levels = np.linspace(0, 1, _LENGTH_THRESHOLDS)
    thresholds = np.unique(np.quantile([length(text) for text in train], levels, method="lower")).tolist()
    return lambda text: {str(threshold) for threshold in thresholds if length(text) > threshold}


def _best_rules(train: Sequence[Text], features_of: _FeaturesOf) -> Iterator[_Rule]:
    """The rules with the best balanced accuracy, which are on the features whose shares differ most between classes."""
    class_sizes = Counter(text.label for text in train)
    counts = {label: Counter[str]() for label in sorted(class_sizes)}
    for text in train:
        counts[text.label].update(features_of(text))
    shares = pd.DataFrame(counts).fillna(0).sort_index() / pd.Series(class_sizes)  # (features, classes)
    gaps = shares.max(axis=1) - shares.min(axis=1)
    for feature in gaps.nlargest(_RULES_PER_KIND).index:
        yield _Rule(feature, then=shares.loc[feature].idxmax(), otherwise=shares.loc[feature].idxmin())


def _association_p(present: NDArray[np.bool_], in_class: NDArray[np.bool_]) -> float:
    """Fisher's exact test that texts with the feature are more often in the class."""
    table = [
        [np.sum(present & in_class), np.sum(present & ~in_class)],
        [np.sum(~present & in_class), np.sum(~present & ~in_class)],
    ]
    return float(scipy.stats.fisher_exact(table, alternative="greater").pvalue)
