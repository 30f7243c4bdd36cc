"""Measure on one of the equivalent seeds how faithful each method's maps are."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from seedlens.analyses.concordant import EquivalentMaps, by_every_method
from seedlens.analyses.methods.scores import MEASURES, SeedScores, TextScores, verdict_part
from seedlens.corpus.word_table import Text
from seedlens.explain.faithfulness import Removals, probability_lost, removals, shares_in_turn
from seedlens.explain.masking import Maskable, Masker
from seedlens.explain.store import TextMaps
from seedlens.explain.words import asked_labels
from seedlens.models.machine import Machine
from seedlens.models.stored_seeds import seed_on_device
from seedlens.stats.arrays import Floats
from seedlens.stats.consensus import consensus
from seedlens.storage.steps import note_step


class Judged(NamedTuple):
    """One of the models that are judged."""

    seed: int
    place: int  # among the equivalent seeds
    among: int  # how many are judged


def judge_seed(
    base: Path,
    weights: Mapping[int, Path],
    by_method: Sequence[EquivalentMaps],
    place: int,
    most_seeds: int,
    texts: Mapping[str, Text],
    most_texts: int,
    earlier: Mapping[str, Floats] | None,
    machine: Machine,
) -> SeedScores:
    """Score the maps of the seed at `place` among the equivalent ones, on at most `most_texts` concordant texts.

    Jobs are planned before it is known how many seeds are equivalent, so there may be none at `place`.
    """
    methods = [maps.method for maps in by_method]
    seeds = by_method[0].seeds
    if place >= len(seeds):
        return SeedScores(None, methods, [], [])
    judged = Judged(seeds[place], place, among=min(most_seeds, len(seeds)))
    with seed_on_device(base, weights[judged.seed], machine) as classifier:
        decided = {text.text_id: text.labels[0] for text in by_method[0].concordant()}
        # Of several labels, only the decisions to give one are judged.
        chosen = evenly_by_class(
            {key: label for key, label in decided.items() if label in classifier.labels}, most_texts
        )
        explained = (text for text in by_every_method(by_method) if text.text_id in chosen)
        maskers = {"masking": Masker(classifier)} if classifier.mask_token else {}
        maskers["deletion"] = Masker(classifier, delete=True)
        scores = []
        for of_text in judge_maps(list(maskers.values()), texts, explained, judged, earlier):
            scores.append(of_text)
            note_step("text", len(scores), len(chosen))
    return SeedScores(judged.seed, methods, list(maskers), scores)


def evenly_by_class(labels: Mapping[str, str], most: int) -> set[str]:
    """The first texts of each class, as nearly equal in number as they can be, since each class counts the same."""
    classes = pd.Series(labels, dtype="str")
    return set(classes.groupby(classes).cumcount().sort_values(kind="stable").index[:most])


def judge_maps(
    maskers: Sequence[Masker],
    texts: Mapping[str, Text],
    explained: Iterable[TextMaps],
    judged: Judged,
    earlier: Mapping[str, Floats] | None = None,
) -> Iterator[TextScores]:
    """Score each text's maps, of shape (methods, seeds, words), on one model.

    Only the verdict's scores are measured, and the others are NaN. Given those as `earlier`, by text, it adds the rest.
    """
    random = np.random.default_rng(judged.seed)
    in_class: Counter[str] = Counter()
    for of_text in explained:
        source = texts[of_text.text_id]
        (text,) = maskers[0].prepare([source.text], [source.spans])
        if not text.seen:
            continue
        decision = str(of_text.labels[0])
        shares = shares_in_turn(in_class[decision] + judged.place, judged.among)
        in_class[decision] += 1
        tie_order = random.permutation(of_text.maps.shape[-1])
        by_map = [removals(text, one, tie_order, shares) for one in _maps_to_judge(of_text, judged.place)]

        shape = (len(maskers), len(by_map), len(MEASURES))
        scores = np.full(shape, np.nan) if earlier is None else earlier[of_text.text_id].copy()
        is_wanted = verdict_part(len(by_map)) if earlier is None else np.isnan(scores[0])
        asked = asked_labels(maskers[0].classifier, [source])
        for masker, of_masker in zip(maskers, scores, strict=True):
            _measure(of_masker, is_wanted, by_map, masker, text, asked[0] if asked else None)
        yield TextScores(of_text.text_id, decision, scores)


def _maps_to_judge(text: TextMaps, place: int) -> Iterator[NDArray[Any]]:
    # The random ranking is that of a map which ties every word, so that such a map gains exactly nothing.
    yield np.zeros(text.maps.shape[-1])
    for of_method in text.maps:
        yield of_method[place]
        yield consensus(of_method).mean


def _measure(
    scores: Floats,
    is_wanted: NDArray[np.bool_],
    by_map: Sequence[Removals],
    masker: Masker,
    text: Maskable,
    label: int | None,
) -> None:
    """Fill in the wanted `scores`, of shape (maps, measures). Maps that agree on their top words are tried once."""
    known = {by_map[row][measure]: scores[row, measure] for row, measure in np.argwhere(np.isfinite(scores)).tolist()}
    wanted = [by_map[row][measure] for row, measure in np.argwhere(is_wanted).tolist()]
    known |= probability_lost(masker, text, [removal for removal in wanted if removal not in known], label)
    scores[is_wanted] = [known[removal] for removal in wanted]
