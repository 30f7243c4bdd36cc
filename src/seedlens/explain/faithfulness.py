"""Comprehensiveness and sufficiency (DeYoung et al., 2020), by masking the words that a map ranks highest."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from seedlens.explain.masking import Maskable, Masker

SHARES = (0.05, 0.1, 0.2, 0.5)


def faithfulness(masker: Masker, text: Maskable, maps: Sequence[NDArray[Any]]) -> NDArray[np.float64]:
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
