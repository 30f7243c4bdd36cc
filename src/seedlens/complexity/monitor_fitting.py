"""Fit the monitor's estimator, and judge it against the majority class and the margin alone."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from seedlens.complexity.estimator import LARGEST_SIZE, Estimator, StoredMonitor, drift_scores, size_classes
from seedlens.complexity.key_sets import find_key_sets
from seedlens.complexity.signals import MARGIN, signals
from seedlens.complexity.store import read_key_sets
from seedlens.corpus.word_table import Text, read_words
from seedlens.explain.masking import Masker
from seedlens.models.classifier import Classifier
from seedlens.stats.arrays import Floats, Indices
from seedlens.stats.comparison import gain, wilson_interval
from seedlens.stats.fitting import fit_regression
from seedlens.stats.regression import Regression
from seedlens.stats.sampling import stratified_order
from seedlens.storage.checksums import checksum
from seedlens.storage.layout import Layout

Sample = tuple[Floats, Indices]  # signals and size classes


def fit_monitor(
    layout: Layout, model: str, seed: int, classifier: Classifier, texts: int, recognizer: str
) -> tuple[StoredMonitor, pd.DataFrame]:
    """Fitted on validation and training texts. The explained test texts are its reference, and judge it."""
    splits = [read_words(layout.words(split)) for split in ("validation", "train")]
    fitted_on = labelled_sample(classifier, splits, texts, recognizer)
    estimator, held_out = fit_estimator(*fitted_on), signals_of(classifier, read_words(layout.explained))
    reference = drift_scores(estimator.probabilities(held_out)).tolist()
    sizes = size_classes(read_key_sets({seed: layout.key_sets(model, seed)})["size"])
    monitor = StoredMonitor(model, seed, checksum(layout.weights(model, seed)), estimator, reference)
    return monitor, monitor_table(estimator, fitted_on, (held_out[: len(sizes)], sizes))


def signals_of(classifier: Classifier, texts: Sequence[Text]) -> Floats:
    return signals(classifier.encoder, [pieces.ids for pieces in classifier.tokenize([t.text for t in texts])])[1]


def labelled_sample(classifier: Classifier, splits: Sequence[Sequence[Text]], count: int, recognizer: str) -> Sample:
    """A later split only fills what the earlier ones lack. The search stops where the size classes do."""
    texts = [split[i] for split in splits for i in stratified_order([text.label for text in split])][:count]
    masker = Masker(classifier)
    prepared = masker.prepare([text.text for text in texts], [text.spans for text in texts])
    key_sets = find_key_sets(masker, prepared, recognizer, LARGEST_SIZE)
    return signals_of(classifier, texts), size_classes(len(found.words) for found in key_sets)


def fit_estimator(values: Floats, sizes: Indices) -> Estimator:
    classes, numbered = np.unique(sizes, return_inverse=True)
    if len(classes) > 1:
        return Estimator(classes.tolist(), fit_regression(values, numbered))
    zeros = np.zeros(values.shape[1])
    return Estimator(classes.tolist(), Regression(zeros, zeros + 1, zeros[None], np.zeros(1), 0))


def monitor_table(estimator: Estimator, fitted_on: Sample, held_out: Sample) -> pd.DataFrame:
    values, sizes = held_out
    margin_alone = fit_estimator(fitted_on[0][:, [MARGIN]], fitted_on[1])
    guesses = {
        "monitor": estimator.probabilities(values).argmax(axis=1),
        "margin alone": margin_alone.probabilities(values[:, [MARGIN]]).argmax(axis=1),
        # The held-out texts' own largest class, which is the hardest constant answer to beat.
        "majority class": np.bincount(sizes).argmax(),
    }
    right = {name: (guess == sizes).astype(float) for name, guess in guesses.items()}
    rows = [
        (name, len(sizes), hits.mean(), *wilson_interval(hits.mean(), len(sizes)), gain(right["monitor"], hits)[-1])
        for name, hits in right.items()
    ]
    return pd.DataFrame(rows, columns=["estimator", "texts", "accuracy", "low", "high", "against_monitor_p"])
