"""Logistic regression, with its penalty and its added features chosen by cross-validation on the training set."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression

from seedlens.stats.arrays import Floats, Indices
from seedlens.stats.regression import Regression, standardise
from seedlens.stats.sampling import stratified_order

PENALTIES = (0.001, 0.01, 0.1, 1.0, 10.0, 100.0)
_FOLDS = 5
_TRIED_PER_STEP = 4


def _moments(values: Floats) -> tuple[Floats, Floats]:
    """Each feature's mean and scale, where it has a value. One that never varies gets the scale 1, so no weight."""
    known = np.ma.masked_invalid(values)
    deviation = known.std(axis=0).filled(0)
    return known.mean(axis=0).filled(0), np.where(deviation > 1e-12, deviation, 1)


def _fit(z: Floats, classes: Indices, c: float, tolerance: float = 1e-4) -> Any:
    return LogisticRegression(alpha=1 / c, tol=tolerance, max_iter=5000).fit(z, classes)


class _CrossValidation:
    """Stratified folds, dealt once. The only text of a class is never held out."""

    def __init__(self, classes: Indices) -> None:
        order = np.array(stratified_order(classes.astype(str).tolist()))
        folds = np.empty(len(classes), np.intp)
        folds[order[np.argsort(classes[order], kind="stable")]] = np.arange(len(classes)) % _FOLDS
        folds[np.bincount(classes)[classes] < 2] = -1
        self._classes = classes
        self._held_out = [folds == fold for fold in np.unique(folds[folds >= 0])]

    def losses(self, z: Floats, c: float) -> Floats:
        """Each text's log loss when its fold is held out."""
        classes = self._classes
        losses = np.zeros(len(z))
        for held in self._held_out:
            probabilities = _fit(z[~held], classes[~held], c).predict_proba(z[held])
            of_true_class = np.take_along_axis(probabilities, classes[held, None], 1)[:, 0]
            losses[held] = -np.log(of_true_class.clip(1e-15))
        return losses

    def best_penalty(self, z: Floats) -> float:
        """The inverse strength of the penalty that gives the lowest held-out loss."""
        return min(PENALTIES, key=lambda c: self.losses(z, c).mean())


def fit_regression(values: Floats, classes: Indices) -> Regression:
    """Learn `classes`, which holds every class from 0 up, from `values` of shape (texts, features)."""
    mean, scale = _moments(values)
    z = standardise(values, mean, scale)
    c = _CrossValidation(classes).best_penalty(z)
    fitted = _fit(z, classes, c, tolerance=1e-10)
    coefficients = fitted.coef_
    intercepts = fitted.intercept_
    if len(coefficients) == 1:  # of two classes, scikit-learn gives only the second's
        coefficients = np.vstack([-coefficients, coefficients])
        intercepts = np.hstack([-intercepts, intercepts])
    return Regression(mean, scale, coefficients, intercepts, c)


def select_features(
    base: Floats, candidates: Floats, classes: Indices, most: int, exactly: bool = False
) -> Sequence[int]:
    """Choose up to `most` columns of `candidates` to add to `base`. Both have shape (texts, features).

    They are added one at a time, while one lowers the held-out loss by over its standard error. With `exactly`, the
    best is added whether it helps or not.
    """
    z = standardise(base, *_moments(base))
    offered = standardise(candidates, *_moments(candidates))
    folds = _CrossValidation(classes)
    c = max(folds.best_penalty(z), 0.1)
    chosen: list[int] = []
    losses = folds.losses(z, c)
    while len(chosen) < min(most, offered.shape[1]):
        promising = [i for i in _by_promise(z, offered, classes, c) if i not in chosen][:_TRIED_PER_STEP]
        gains = {i: losses - folds.losses(np.column_stack([z, offered[:, i]]), c) for i in promising}
        helpful = [i for i, gain in gains.items() if exactly or gain.mean() > gain.std() / np.sqrt(len(gain))]
        if not helpful:
            break
        best = max(helpful, key=lambda i: gains[i].mean())
        chosen.append(best)
        z = np.column_stack([z, offered[:, best]])
        losses = losses - gains[best]
    return chosen


def _by_promise(z: Floats, offered: Floats, classes: Indices, c: float) -> list[int]:
    """Candidates by how well their part that `z` lacks explains the present errors, which costs no new fit for each."""
    probabilities = _fit(z, classes, c).predict_proba(z)
    errors = np.eye(probabilities.shape[1])[classes] - probabilities
    new = offered - z @ np.linalg.lstsq(z, offered)[0]
    curvature = (probabilities * (1 - probabilities)).T @ new**2 + 1 / c
    return np.argsort(-((errors.T @ new) ** 2 / curvature).sum(axis=0), kind="stable").tolist()
