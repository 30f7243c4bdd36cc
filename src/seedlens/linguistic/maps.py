"""Linguistic attention maps: a regression's weights, shared out among the words that carry each feature."""

from typing import NamedTuple

import numpy as np

from seedlens.errors import InputError
from seedlens.linguistic.feature import DEFAULT_MAP, MAPS
from seedlens.linguistic.model import LinguisticModel
from seedlens.linguistic.tagged import Tagged
from seedlens.linguistic.values import carriers
from seedlens.stats.arrays import Floats


class LinguisticMap(NamedTuple):
    relevance: Floats
    label: str
    probability: float
    logit: float
    intercept: float
    listed: dict[str, float]  # contributions to the logit that are on no word


def attention_maps(model: LinguisticModel, tagged: Tagged, method: str = DEFAULT_MAP) -> list[LinguisticMap]:
    """Classify each text, and say how much each of its words counted.

    The default map shares out what a feature adds to this text's logit; the paper's shares out its coefficient.
    """
    if method not in MAPS:
        raise InputError(f"There is no method {method!r}. Choose one of: {', '.join(MAPS)}.")
    regression = model.regression
    z = model.standardised(tagged)
    probabilities = regression.probabilities(z)
    predicted = probabilities.argmax(axis=1)
    coefficients = regression.coefficients[predicted]
    intercepts = regression.intercepts[predicted]
    contributions = coefficients * z
    logits = contributions.sum(axis=1) + intercepts

    amounts = contributions if method == DEFAULT_MAP else coefficients
    relevance = np.zeros(len(tagged.words))
    is_listed = contributions != 0
    for j, feature in enumerate(model.features):
        parts = np.abs(carriers(feature, tagged).scored)
        totals = tagged.per_text(parts)
        shared = (coefficients[:, j] > 0) & (totals > 0)
        if method == DEFAULT_MAP:
            shared &= z[:, j] > 0
        per_part = np.divide(amounts[:, j], totals, out=np.zeros(len(z)), where=shared)
        relevance += parts * per_part[tagged.owners]
        is_listed[:, j] &= ~shared

    return [
        LinguisticMap(
            relevance=of_words,
            label=model.labels[predicted[i]],
            probability=float(probabilities[i].max()),
            logit=float(logits[i]),
            intercept=float(intercepts[i]),
            listed={model.features[j].name: float(contributions[i, j]) for j in np.flatnonzero(is_listed[i])},
        )
        for i, of_words in enumerate(tagged.by_text(relevance))
    ]
