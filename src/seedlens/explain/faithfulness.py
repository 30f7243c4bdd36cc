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
    random, scores = np.random.default_rng(seed), {}
    for text_id, _, maps in explained:
        (text,) = masker.prepare([texts[text_id].text], [texts[text_id].spans])
        judged = [found for of_method in maps for found in (of_method[place], consensus(of_method).mean)]
        if text.seen:
            scores[text_id] = faithfulness(masker, text, [random.permutation(maps.shape[-1]), *judged]).tolist()
    return scores


def faithfulness(masker: Masker, text: Maskable, maps: Sequence[NDArray[Any]]) -> Floats:
    """Shape (maps, 2): the probability that the decision loses without the top words, and with only them.

    Each is the mean over `SHARES` of the words that the model sees, of which there must be one.
    """
    # Without the unseen words, which would move into view as masks shorten the text.
    text = text._replace(text=text.text[: text.spans[text.seen[-1], 1]])
    seen, sizes = np.array(text.seen), [math.ceil(share * len(text.seen)) for share in SHARES]
    rankings = [seen[np.argsort(-found[seen], kind="stable")].tolist() for found in maps]
    sets = [frozenset(part) for ranking in rankings for size in sizes for part in (ranking[:size], ranking[size:])]
    distinct = list(dict.fromkeys([frozenset[int](), *sets]))
    probabilities = softmax(masker.logits([(text, masked) for masked in distinct]), axis=1)
    lost = dict(zip(distinct, probabilities[0].max() - probabilities[:, probabilities[0].argmax()], strict=True))
    return np.reshape([lost[masked] for masked in sets], (len(maps), len(SHARES), 2)).mean(axis=1)
