"""Comprehensiveness and sufficiency (DeYoung et al., 2020), by taking away the words that a map ranks highest."""

import math
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from seedlens.stats.arrays import Indices
lazy from seedlens.explain.masking import Maskable, Masker

SHARES = (0.05, 0.1, 0.2, 0.5)

# The words to take away, for each share.
type Removal = tuple[frozenset[int], ...]


class Removals(NamedTuple):
    """What each measure takes away from a text, by one map."""

    comprehensiveness: Removal  # the top words
    sufficiency: Removal  # all the others


def removals(text: Maskable, relevance: NDArray[Any], tie_order: Indices, shares: Sequence[float] = SHARES) -> Removals:
    """`shares` are of the words that the model sees. Of tied words, that which is lower in `tie_order` ranks higher."""
    seen = np.array(text.seen)
    ranking = seen[np.lexsort([tie_order[seen], -relevance[seen]])].tolist()
    sizes = [math.ceil(share * len(seen)) for share in shares]
    return Removals(
        comprehensiveness=tuple(frozenset(ranking[:size]) for size in sizes),
        sufficiency=tuple(frozenset(ranking[size:]) for size in sizes),
    )


def probability_lost(
    masker: Masker, text: Maskable, wanted: Collection[Removal], label: int | None = None
) -> dict[Removal, float]:
    """How far each removal lowers the probability of `label`, or else of the predicted class, as a mean over shares."""
    text = masker.only_seen(text)
    distinct = list(dict.fromkeys([frozenset[int](), *(*removal for removal in wanted)]))
    probabilities = masker.classifier.probabilities(masker.logits([(text, words) for words in distinct]))
    of_decision = probabilities[:, probabilities[0].argmax() if label is None else label]
    lost = dict(zip(distinct, of_decision[0] - of_decision, strict=True))
    return {removal: float(np.mean([lost[words] for words in removal])) for removal in wanted}


def shares_in_turn(turn: int, seeds: int) -> Sequence[float]:
    """The shares that one of `seeds` models tries on one text. Consecutive turns cover them all.

    Texts differ far more than seeds do, so trying every share on every seed would buy little precision.
    """
    groups = max(count for count in (1, 2, len(SHARES)) if count <= seeds)
    return SHARES[turn % groups :: groups]
