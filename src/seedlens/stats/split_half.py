"""The paper's correlation between two halves of the models. Maps have shape (models, words)."""

from functools import lru_cache

import numpy as np

from seedlens.stats.arrays import Floats, Indices


def random_halves(models: int, splits: int) -> Indices:
    """Shape (2, splits, models // 2): the models of each half, in order. An odd model sits each split out."""
    orders = np.random.default_rng(0).permuted(np.tile(np.arange(models), (splits, 1)), axis=1)
    return np.stack(np.split(orders[:, : models // 2 * 2], 2, axis=1))


@lru_cache(maxsize=8)
def _pairs_and_members(models: int, splits: int) -> tuple[Indices, Floats, Indices]:
    """Each split's pairs as flat indices, the members of its first half, and any model that sits it out."""
    halves = random_halves(models, splits)
    first, second = halves
    members = np.zeros((splits, models))
    np.put_along_axis(members, first, 1, axis=1)
    missing_from_sum = sum(range(models)) - halves.sum(axis=(0, 2))
    left_out = missing_from_sum[:, None][:, : models % 2]
    return first * models + second, members, left_out


def split_half_r(maps: Floats, splits: int) -> Floats:
    """For each of `random_halves`, Pearson's r between the concatenated maps of its two halves.

    A split needs only row sums and entries of `X Xᵀ`, so its cost does not grow with the text.
    """
    pairs, members, left_out = _pairs_and_members(len(maps), splits)
    centred = maps - maps.mean()
    products = centred @ centred.T
    values = pairs.shape[1] * maps.shape[1]
    by_model = np.stack([centred.sum(axis=1), products.diagonal()])
    first = by_model @ members.T
    second = by_model.sum(axis=1, keepdims=True) - by_model[:, left_out].sum(axis=2) - first
    sums, squares = np.stack([first, second], axis=1)
    covariance = products.take(pairs).sum(axis=1) - sums.prod(axis=0) / values
    return covariance / np.sqrt((squares - sums**2 / values).prod(axis=0))
