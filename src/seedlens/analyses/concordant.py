"""The maps that later analyses compare: the equivalent models', on texts to which all give one class."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from seedlens.analyses.equivalent import equivalent_seeds
from seedlens.explain.store import TextMaps, read_explanations
from seedlens.stats.maps import is_concordant
from seedlens.storage.layout import Layout


def concordant_maps(layout: Layout, model: str, method: str) -> Iterator[TextMaps]:
    return (text._replace(maps=text.maps[0]) for text in by_every_method(layout, model, [method]))


def by_every_method(layout: Layout, model: str, methods: Sequence[str], first: int | None = None) -> Iterator[TextMaps]:
    """With maps of shape (methods, models, words). `first` limits the explained texts that are looked at."""
    seeds = equivalent_seeds(layout.table("subsets"), model)
    files = [layout.explanations(model, method, seed) for method in methods for seed in seeds]
    for text in islice(read_explanations(files), first):
        if is_concordant(text.labels):
            yield text._replace(maps=np.stack(np.split(text.maps, len(methods))))
