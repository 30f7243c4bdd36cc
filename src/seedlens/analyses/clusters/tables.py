"""The cluster tables: for each text, over the corpus, and by part of speech."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import scipy
from numpy.typing import NDArray

from seedlens.explain.store import TextMaps
from seedlens.stats.arrays import Floats
from seedlens.stats.clusters import FEWEST_MODELS_TO_CLUSTER, clusters, principal_axes
from seedlens.stats.maps import comparable, standard_scores
from seedlens.stats.paired import LEVEL
from seedlens.storage.tables import Tables, with_key

_FEWEST_OCCURRENCES = 10


def cluster_tables(
    model: str, method: str, texts: Iterable[TextMaps], seeds: Sequence[int], tags: Mapping[str, NDArray[Any]]
) -> Tables:
    """`tags` has each text's parts of speech, which are empty without a tagger."""
    rows, similarity = [], np.zeros((len(seeds), len(seeds)))
    by_tag: defaultdict[str, Floats] = defaultdict(lambda: np.zeros(len(seeds)))
    occurrences = Counter[str]()
    for text in texts:
        used, maps = comparable(text.maps)
        if len(maps) < FEWEST_MODELS_TO_CLUSTER:
            continue
        scores = standard_scores(maps)
        members, separation, p = clusters(scores @ scores.T / scores.shape[1])
        rows.append((text.text_id, len(maps), members.max() + 1, separation, p))
        # A constant map stands at the mean, where it pulls its model toward no cluster.
        everyone = np.tile(scores.mean(axis=0), (len(seeds), 1))
        everyone[used] = scores
        similarity += everyone @ everyone.T / scores.shape[1]
        seen = tags[text.text_id][np.isfinite(text.maps[used]).all(axis=0)]
        occurrences.update(seen.tolist())
        for tag in set(seen) - {""}:
            by_tag[tag] += everyone[:, seen == tag].sum(axis=1)

    by_text = pd.DataFrame(rows, columns=["text_id", "maps", "clusters", "separation", "p"])
    by_text["clustered"] = scipy.stats.false_discovery_control(by_text["p"].to_numpy(float)) <= LEVEL
    by_seed, favoured = [], []
    if rows:
        members, separation, p = clusters(similarity / len(rows))
        places = principal_axes(similarity / len(rows), 2)
        by_seed = [(*of_seed, separation, p) for of_seed in zip(seeds, members + 1, *places.T, strict=True)]
        favoured = [
            (cluster + 1, tag, occurrences[tag], by_tag[tag][members == cluster].mean() / occurrences[tag])
            for cluster in range(members.max() + 1)
            for tag in sorted(by_tag)
            if occurrences[tag] >= _FEWEST_OCCURRENCES
        ]
    tables = {
        "text_clusters": by_text,
        "clusters": pd.DataFrame(by_seed, columns=["seed", "cluster", "axis_1", "axis_2", "separation", "p"]),
        "cluster_tags": pd.DataFrame(favoured, columns=["cluster", "tag", "occurrences", "relevance"]),
    }
    return with_key(tables, model=model, method=method)
