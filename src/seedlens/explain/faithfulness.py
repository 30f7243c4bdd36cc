"""Comprehensiveness and sufficiency (DeYoung et al., 2020), by masking the words that a map ranks highest."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from seedlens.corpus.word_table import Text
from seedlens.explain.masking import Maskable, Masker
from seedlens.explain.store import TextMaps
from seedlens.stats.arrays import Floats
from seedlens.stats.consensus import consensus

SHARES = (0.05, 0.1, 0.2, 0.5)


def judge_maps(
    masker: Masker, texts: Mapping[str, Text], explained: Iterable[TextMaps], place: int, seed: int
) -> dict[str, list[list[float]]]:
    """For each text, the `faithfulness` of a random map, then of each method's own map and consensus.

    Maps have shape (methods, models, words), and the masker's model is at `place` among them.
    """
    random = np.random.default_rng(seed)
    scores = {}
    for of_text in explained:
        source = texts[of_text.text_id]
        (text,) = masker.prepare([source.text], [source.spans])
        if not text.seen:
            continue
        judged: list[NDArray[Any]] = [random.permutation(of_text.maps.shape[-1])]
        for of_method in of_text.maps:
            judged += [of_method[place], consensus(of_method).mean]
        scores[of_text.text_id] = faithfulness(masker, text, judged).tolist()
    return scores


def faithfulness(masker: Masker, text: Maskable, maps: Sequence[NDArray[Any]]) -> Floats:
    """The probability that the decision loses without each map's top words, and with only them: shape (maps, 2).

    Each is the mean over `SHARES` of the words that the model sees, of which there must be one.
    """
    # Without the unseen words, which would move into view as masks shorten the text.
    end = text.spans[text.seen[-1], 1]
    text = text._replace(text=text.text[:end])
    seen = np.array(text.seen)
    sizes = [math.ceil(share * len(seen)) for share in SHARES]
    sets = []
    for relevance in maps:
        ranking = seen[np.argsort(-relevance[seen], kind="stable")].tolist()
        for size in sizes:
            sets += [frozenset(ranking[:size]), frozenset(ranking[size:])]
    return _probability_lost(masker, text, sets).reshape(len(maps), len(SHARES), 2).mean(axis=1)


def _probability_lost(masker: Masker, text: Maskable, sets: Sequence[frozenset[int]]) -> Floats:
    """How far the predicted class's probability falls with each set masked. A repeated set costs no second call."""
    distinct = list(dict.fromkeys([frozenset[int](), *sets]))
    probabilities = softmax(masker.logits([(text, masked) for masked in distinct]), axis=1)
    unmasked = probabilities[0]
    lost = dict(zip(distinct, unmasked.max() - probabilities[:, unmasked.argmax()], strict=True))
    return np.array([lost[masked] for masked in sets])
