"""The split-half correlation of 200 models over 10,000 splits, beside a loop over numpy's corrcoef."""

import timeit
import tracemalloc
from functools import partial

import numpy as np
from threadpoolctl import threadpool_limits

from seedlens.stats.split_half import random_halves, split_half_r

halves = random_halves(200, 10_000).swapaxes(0, 1)


def looped(maps: np.ndarray) -> list[float]:
    """The baseline: correlate the two halves of each split, one split at a time."""
    return [np.corrcoef(maps[first].ravel(), maps[second].ravel())[0, 1] for first, second in halves]


with threadpool_limits(1):
    for words in (50, 400):
        maps = np.random.default_rng(0).random((200, words))
        baseline = timeit.timeit(partial(looped, maps), number=1)
        ours = min(timeit.repeat(partial(split_half_r, maps, 10_000), number=1, repeat=5))
        tracemalloc.start()
        split_half_r(maps, 10_000)
        peak = f"peak {tracemalloc.get_traced_memory()[1] / 1e6:.0f} MB"
        tracemalloc.stop()
        print(f"{words} words: loop {baseline:.2f} s, seedlens {1000 * ours:.1f} ms: {baseline / ours:.0f}x, {peak}")
