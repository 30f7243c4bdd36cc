"""The cluster tables: for each text, over the corpus, and by part of speech."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import scipy
from numpy.typing import NDArray

from seedlens.explain.store import TextMaps
from seedlens.linguistic.tagged import Tagged
from seedlens.stats.arrays import Floats, Indices
from seedlens.stats.clusters import FEWEST_MODELS_TO_CLUSTER, Clusters, clusters, principal_axes
from seedlens.stats.maps import comparable, standard_scores
from seedlens.stats.paired import LEVEL
from seedlens.storage.tables import Tables, with_key

_FEWEST_OCCURRENCES = 10


class _TextRow(NamedTuple):
    text_id: str
    maps: int
    clusters: int
    separation: float
    p: float


class _SeedRow(NamedTuple):
    seed: int
    cluster: int  # from 1
    axis_1: float
    axis_2: float
    separation: float
    p: float


class _TagRow(NamedTuple):
    cluster: int
    tag: str
    occurrences: int
    relevance: float  # the mean standard score of such words, in this cluster's maps


class _TagTotals:
    """The relevance that each seed gives to each part of speech, added up over texts."""

    def __init__(self, seeds: int) -> None:
        self._relevance: defaultdict[str, Floats] = defaultdict(lambda: np.zeros(seeds))
        self._occurrences = Counter[str]()

    def add(self, tags: NDArray[Any], scores: Floats) -> None:
        """Count one text, given its tags (words,) and its standard scores (seeds, words)."""
        self._occurrences.update(tags.tolist())
        for tag in set(tags) - {""}:
            self._relevance[tag] += scores[:, tags == tag].sum(axis=1)

    def rows(self, members: Indices) -> list[_TagRow]:
        """Each cluster's mean for each tag that is frequent enough. `members` has each seed's cluster, from 0."""
        rows = []
        for cluster in range(members.max() + 1):
            for tag in sorted(self._relevance):
                occurrences = self._occurrences[tag]
                if occurrences >= _FEWEST_OCCURRENCES:
                    relevance = self._relevance[tag][members == cluster].mean() / occurrences
                    rows.append(_TagRow(cluster + 1, tag, occurrences, relevance))
        return rows


def parts_of_speech(tagged: Tagged) -> dict[str, NDArray[Any]]:
    """The tags of each text's words, under its id. They are empty strings without a tagger."""
    return dict(zip(tagged.text_ids, tagged.by_text(tagged.words["pos"].to_numpy()), strict=True))


def cluster_tables(
    model: str, method: str, texts: Iterable[TextMaps], seeds: Sequence[int], tags: Mapping[str, NDArray[Any]]
) -> Tables:
    """Cluster the seeds on each text and on all texts together, and find the parts of speech that each cluster favours.

    Each text has maps of shape (seeds, words), and `tags` is as `parts_of_speech` gives it.
    """
    text_rows = []
    total_similarity = np.zeros((len(seeds), len(seeds)))
    tag_totals = _TagTotals(len(seeds))
    for text in texts:
        used, maps = comparable(text.maps)
        if len(maps) < FEWEST_MODELS_TO_CLUSTER:
            continue
        scores = standard_scores(maps)
        found = clusters(_similarity(scores))
        text_rows.append(_TextRow(text.text_id, len(maps), len(set(found.members)), found.separation, found.p))

        # A constant map stands at the mean, where it pulls its seed toward no cluster.
        of_every_seed = np.tile(scores.mean(axis=0), (len(seeds), 1))
        of_every_seed[used] = scores
        total_similarity += _similarity(of_every_seed)
        seen = np.isfinite(text.maps[used]).all(axis=0)
        tag_totals.add(tags[text.text_id][seen], of_every_seed)

    seed_rows = []
    tag_rows = []
    if text_rows:
        similarity = total_similarity / len(text_rows)
        overall = clusters(similarity)
        seed_rows = _seed_rows(seeds, overall, similarity)
        tag_rows = tag_totals.rows(overall.members)

    by_text = pd.DataFrame(text_rows, columns=_TextRow._fields)
    by_text["clustered"] = scipy.stats.false_discovery_control(by_text["p"].to_numpy(float)) <= LEVEL
    tables = {
        "text_clusters": by_text,
        "clusters": pd.DataFrame(seed_rows, columns=_SeedRow._fields),
        "cluster_tags": pd.DataFrame(tag_rows, columns=_TagRow._fields),
    }
    return with_key(tables, model=model, method=method)


def _similarity(scores: Floats) -> Floats:
    """Shape (seeds, seeds), from standard scores of shape (seeds, words)."""
    return scores @ scores.T / scores.shape[1]


def _seed_rows(seeds: Sequence[int], found: Clusters, similarity: Floats) -> list[_SeedRow]:
    places = principal_axes(similarity, 2)
    return [
        _SeedRow(seed, cluster + 1, axis_1, axis_2, found.separation, found.p)
        for seed, cluster, (axis_1, axis_2) in zip(seeds, found.members, places, strict=True)
    ]
