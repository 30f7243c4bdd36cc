"""Explain a few texts by models that have nothing to explain (Adebayo et al., 2018). Nothing is trained."""

from collections.abc import Sequence

import numpy as np

from seedlens.analyses.controls.maps import ControlMaps
from seedlens.corpus.word_table import Text
from seedlens.explain.tokens import Way
from seedlens.explain.words import WordExplainer, asked_labels
from seedlens.models.classifier import Classifier
from seedlens.models.store import Base
from seedlens.stats.arrays import Floats
from seedlens.training.untrained import untrained, with_random_classes

UNTRAINED_COPIES = 4


def control_maps(
    trained: Classifier, base: Base | None, texts: Sequence[Text], ways: Sequence[Way]
) -> list[list[ControlMaps]]:
    """Each text's maps, in each way. `base` is the pretrained model, if there is one."""
    strings = [text.text for text in texts]
    spans = [text.spans for text in texts]

    def explain(classifier: Classifier, ways: Sequence[Way], targets: Sequence[int] | None) -> list[list[Floats]]:
        by_way = WordExplainer(classifier).in_several_ways(strings, spans, ways, targets)
        return [[found.relevance for found in maps] for maps in by_way]

    def under_random_heads(classifier: Classifier, draw: int) -> list[list[Floats]]:
        """Each text gets a random class of its own, since one that all shared could point the same way by chance."""
        with with_random_classes(classifier, max(len(texts), classifier.network.classes), draw) as redrawn:
            # A contrast of random classes is just another random class, but one that the texts would partly share.
            return explain(redrawn, [way._replace(contrast=False) for way in ways], range(len(texts)))

    own = explain(trained, ways, asked_labels(trained, texts))
    redrawn = under_random_heads(trained, draw=UNTRAINED_COPIES)
    seeds = range(UNTRAINED_COPIES)
    copies = [under_random_heads(untrained(base, trained, seed), seed) for seed in seeds] if base else []
    return [
        [
            ControlMaps(own[way][text], redrawn[way][text], np.array([copy[way][text] for copy in copies]))
            for text in range(len(texts))
        ]
        for way in range(len(ways))
    ]
