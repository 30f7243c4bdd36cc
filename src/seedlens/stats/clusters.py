"""Do models fall into a few ways of explaining, or is it one way plus noise?

The test is how cleanly the models' places along their first principal axis split in two, against uniform samples. As in
Hartigan's dip test, the uniform stands for every single cluster because it is the flattest. A Gaussian would be too
easy to reject: scaling each map to one size flattens the spread, and pure noise then passes for clusters.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.linalg import eigh

from seedlens.stats.arrays import Floats, Indices
from seedlens.stats.paired import LEVEL

FEWEST_MODELS_TO_CLUSTER = 6
_SMALLEST_SHARE = 0.2  # a few odd models are not a way of explaining
_NULL_SAMPLES = 1999


class Clusters(NamedTuple):
    members: Indices  # each model's cluster, from 0
    separation: float  # the share of the variance along the first axis that lies between its best two groups
    p: float  # against one cluster; NaN with too few models


def principal_axes(similarity: Floats, count: int) -> Floats:
    """Place the models along the `count` axes on which they differ most: shape (models, count).

    `similarity` is a (models, models) matrix of inner products, such as correlations.
    """
    models = len(similarity)
    centred = similarity - similarity.mean(axis=0) - similarity.mean(axis=1, keepdims=True) + similarity.mean()
    values, vectors = eigh(centred, subset_by_index=(models - count, models - 1))
    return (vectors * np.sqrt(np.where(values > 1e-9, values, 0)))[:, ::-1]


def clusters(similarity: Floats) -> Clusters:
    """Group the models by their (models, models) `similarity`, splitting in two while the test rejects one cluster."""
    models = len(similarity)
    members = np.zeros(models, np.intp)
    if models < FEWEST_MODELS_TO_CLUSTER:
        return Clusters(members, math.nan, math.nan)
    places = principal_axes(similarity, 1)[:, 0]
    separation, size = _best_split(places)
    p = (1 + np.sum(_null(models) >= separation)) / (1 + _NULL_SAMPLES)
    if p < LEVEL:
        sides = np.split(np.argsort(places), [int(size)])
        first, second = sorted(sides, key=lambda side: (-len(side), side.min()))
        members[first] = clusters(similarity[np.ix_(first, first)]).members
        members[second] = clusters(similarity[np.ix_(second, second)]).members + members.max() + 1
    return Clusters(members, float(separation), float(p))


def _best_split(places: Floats) -> tuple[Floats, Indices]:
    """The cleanest cut of `places`, of shape (..., models): its separation, and how many places lie below it."""
    models = places.shape[-1]
    centred = np.sort(places - places.mean(axis=-1, keepdims=True))
    smallest = max(2, math.ceil(_SMALLEST_SHARE * models))
    sizes = np.arange(smallest, models - smallest + 1)
    between = centred.cumsum(axis=-1)[..., sizes - 1] ** 2 * models / (sizes * (models - sizes))
    total = np.sum(centred**2, axis=-1).clip(min=1e-300)
    return between.max(axis=-1) / total, sizes[between.argmax(axis=-1)]


@lru_cache(maxsize=256)
def _null(models: int) -> Floats:
    """The separations that uniform samples of this many models reach by chance."""
    return _best_split(np.random.default_rng(0).random((_NULL_SAMPLES, models)))[0]
