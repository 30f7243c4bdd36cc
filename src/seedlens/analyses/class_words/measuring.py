"""One seed's maps toward given classes."""

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from seedlens.analyses.class_words.sample import Question
from seedlens.corpus.word_table import Text
from seedlens.explain.registry import is_signed
from seedlens.explain.tokens import Way
from seedlens.explain.words import WordExplainer, WordMap
from seedlens.models.classifier import Classifier
from seedlens.storage.parquet import read_parquet


def maps_toward(classifier: Classifier, questions: Sequence[Question], method: str, start_layer: int) -> list[WordMap]:
    """For each question, a map in which a word is positive if it pushes toward the class, and negative if away."""
    explainer = WordExplainer(classifier)

    def explain(texts: Sequence[Text], targets: Sequence[int] | None) -> list[WordMap]:
        spans = [text.spans for text in texts]
        return explainer([text.text for text in texts], spans, method, start_layer, contrast=True, targets=targets)

    if classifier.multi_label or (is_signed(method) and len(classifier.labels) > 2):
        targets = [classifier.labels.index(question.toward) for question in questions]
        maps = explain([question.text for question in questions], targets)
        return [
            found if is_signed(method) or found.probability > 0.5 else found._replace(relevance=-found.relevance)
            for found in maps
        ]

    # Between two classes, one contrast is the other's opposite. And an unsigned map has only the decision's direction.
    texts = {question.text.text_id: question.text for question in questions}
    decisions = dict(zip(texts, explain(list(texts.values()), None), strict=True))
    return [_turned(decisions[question.text.text_id], question.toward) for question in questions]


def _turned(decision: WordMap, toward: str) -> WordMap:
    return decision if decision.label == toward else WordMap(-decision.relevance, toward, math.nan)


def decisions_among(class_maps: Path, way: Way) -> dict[str, WordMap]:
    """By text, those of a seed's stored class maps that also explain its decision in this way."""
    if is_signed(way.method) and not way.contrast:
        return {}
    return {
        row["text_id"]: WordMap(np.array(row["relevance"]), row["label"], row["probability"])
        for row in read_parquet(class_maps).to_pylist()
        if row["probability"] > 0.5
    }
