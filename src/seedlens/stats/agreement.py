"""How far the maps of one text agree. Maps have shape (models, words): two or more, none of them constant."""

import numpy as np
from scipy.special import chdtrc

from seedlens.stats.arrays import Floats, Indices


def covariances(maps: Floats) -> Floats:
    """Shape (models, models): the covariance over words of each two maps, with ddof 0."""
    centred = maps - maps.mean(axis=1, keepdims=True)
    return centred @ centred.T / maps.shape[1]


def correlations(maps: Floats) -> Floats:
    """Shape (models, models): Pearson's r of each two maps, or Spearman's if given their ranks."""
    return np.asarray(np.corrcoef(maps))


def pair_mean(by_pair: Floats) -> float:
    """The mean of a (models, models) matrix over pairs of different models."""
    models = len(by_pair)
    return float((by_pair.sum() - by_pair.trace()) / (models * (models - 1)))


def top_words(maps: Floats, top: int) -> Floats:
    """1 for each map's `top` words. Those tied for the last place count in part, as if chance broke the tie."""
    last = np.partition(maps, -top, axis=1)[:, -top, None]
    above = maps > last
    tied = maps == last
    return above + tied * (top - above.sum(axis=1, keepdims=True)) / tied.sum(axis=1, keepdims=True)


def top_overlap(maps: Floats, top: int) -> float:
    """The share of their `top` words that two maps have in common; by chance, `top / words`."""
    chosen = top_words(maps, top)
    return pair_mean(chosen @ chosen.T) / top


def signal_to_noise(maps: Floats) -> float:
    """What different models share, over what varies between them. Infinite for identical maps."""
    noise = float((maps - maps[0]).var(axis=0, ddof=1).mean())
    return pair_mean(covariances(maps)) / noise if noise else np.inf


def friedman_p(ranks: Floats) -> float:
    """Friedman's test, with models as blocks, that no word tends to outrank another. Ties hold their mean rank."""
    words = ranks.shape[1]
    centred = ranks - (words + 1) / 2
    return float(chdtrc(words - 1, (words - 1) * np.sum(centred.sum(axis=0) ** 2) / np.sum(centred**2)))


def words_holding(maps: Floats, share: float = 0.8) -> Indices:
    """Minimality: for each map, the fewest words that hold `share` of its absolute relevance."""
    held = np.sort(np.abs(maps), axis=-1)[..., ::-1].cumsum(axis=-1)
    return np.sum(held < (share - 1e-12) * held[..., -1:], axis=-1) + 1
