"""A linguistic model's predictions and maps, in the formats that the transformers' have."""

import json
from collections.abc import Sequence
from pathlib import Path

from seedlens.explain.store import write_explanations
from seedlens.linguistic.maps import LinguisticMap, attention_maps
from seedlens.linguistic.model import LinguisticModel
from seedlens.linguistic.tagged import Tagged
from seedlens.storage.predictions import Predicted


def predict(model: LinguisticModel, tagged: Tagged) -> Predicted:
    """The probability of each class, for each of these texts."""
    return Predicted(tagged.text_ids, tagged.labels, model.regression.probabilities(model.standardised(tagged)))


def explain(model: LinguisticModel, tagged: Tagged, method: str, text_ids: Sequence[str]) -> list[LinguisticMap]:
    """The maps of the texts that `text_ids` picks from `tagged`, in its order."""
    by_id = dict(zip(tagged.text_ids, attention_maps(model, tagged, method), strict=True))
    return [by_id[text_id] for text_id in text_ids]


def write_maps(path: Path, text_ids: Sequence[str], maps: Sequence[LinguisticMap]) -> None:
    """Store maps as explanations, with the parts of each logit that are on no word."""
    write_explanations(
        path,
        text_ids,
        [(found.relevance, found.label, found.probability) for found in maps],
        logit=[found.logit for found in maps],
        intercept=[found.intercept for found in maps],
        listed=[json.dumps(found.listed) for found in maps],
    )
