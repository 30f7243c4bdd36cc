"""Word lists that owe nothing to explanations, as long as the mined ones, to show what the explanations add."""

import numpy as np
import pandas as pd

from seedlens.linguistic.enrichment import WordLists
from seedlens.linguistic.tagged import Tagged

_FEWEST_OCCURRENCES = 3


def _counts(train: Tagged) -> pd.DataFrame:
    """How often each form that is not rare occurs in each class: shape (forms, classes)."""
    words = pd.DataFrame({"form": train.words["form"], "label": pd.Categorical(train.labels).take(train.owners)})
    counts = words.groupby(["form", "label"], observed=True).size().unstack(fill_value=0)
    return counts[counts.sum(axis=1) >= _FEWEST_OCCURRENCES]


def chi_squared_lists(like: WordLists, train: Tagged) -> WordLists:
    """The training set's words that are most in excess in each class, by chi-squared against the other classes."""
    counts = _counts(train)
    totals = counts.sum(axis=1)
    lists = {}
    for (kind, label), words in like.items():
        share = counts[label].sum() / totals.sum()
        signed_root = (counts[label] - share * totals) / np.sqrt(totals * share * (1 - share))
        lists[kind, label] = signed_root.nlargest(len(words)).index.tolist()
    return lists


def random_lists(like: WordLists, train: Tagged) -> WordLists:
    """Words of the training set drawn at random, as many for each list as `like` has."""
    forms = _counts(train).index.tolist()
    random = np.random.default_rng(0)
    return {key: random.permutation(forms)[: len(words)].tolist() for key, words in like.items()}
