"""Measure on one of the equivalent seeds how faithful each method's maps are."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from seedlens.analyses.concordant import EquivalentMaps, by_every_method
from seedlens.analyses.methods.scores import SeedScores
from seedlens.corpus.word_table import Text
from seedlens.explain.faithfulness import judge_maps
from seedlens.explain.masking import Masker
from seedlens.models.machine import Machine
from seedlens.models.stored_seeds import seed_on_device


def judge_seed(
    base: Path,
    weights: Mapping[int, Path],
    by_method: Sequence[EquivalentMaps],
    place: int,
    texts: Mapping[str, Text],
    most_texts: int,
    machine: Machine,
) -> SeedScores:
    """Score the maps of the seed at `place` among the equivalent ones, on the first `most_texts` explained texts.

    Jobs are planned before it is known how many seeds are equivalent, so there may be none at `place`.
    """
    methods = [maps.method for maps in by_method]
    seeds = by_method[0].seeds
    if place >= len(seeds):
        return SeedScores(None, methods, {})
    seed = seeds[place]
    with seed_on_device(base, weights[seed], machine) as classifier:
        by_text = judge_maps(Masker(classifier), texts, by_every_method(by_method, most_texts), place, seed)
    return SeedScores(seed, methods, by_text)
