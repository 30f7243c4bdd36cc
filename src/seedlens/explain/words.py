"""From the relevance of sub-word pieces to that of words."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from seedlens.explain.batches import TokenMap
from seedlens.explain.registry import is_signed
from seedlens.explain.tokens import TokenExplainer, Way
from seedlens.models.classifier import Classifier
from seedlens.models.pieces import Pieces
from seedlens.stats.arrays import Floats
lazy from seedlens.corpus.word_table import Text

# Shape (words or pieces, 2): where each starts and ends in its text.
Spans = NDArray[np.int32]


class WordMap(NamedTuple):
    """One text's relevance for each word, and the decision that it explains."""

    relevance: Floats
    label: str
    probability: float


def pool_pieces(relevance: NDArray[Any], pieces: Spans, words: Spans) -> Floats:
    """The mean over the pieces that overlap each word, and NaN where none does. Words are ordered and disjoint."""
    first = np.searchsorted(words[:, 1], pieces[:, 0], side="right")
    after = np.searchsorted(words[:, 0], pieces[:, 1], side="left")
    covered = np.where(pieces[:, 0] < pieces[:, 1], after - first, 0)
    # The index of the word, for each pair of a piece and a word that it overlaps.
    word = np.repeat(first - (covered.cumsum() - covered), covered) + np.arange(covered.sum())
    sums = np.bincount(word, np.repeat(relevance, covered), minlength=len(words))
    counts = np.bincount(word, minlength=len(words))
    return np.divide(sums, counts, out=np.full(len(words), np.nan), where=counts > 0)


class WordExplainer:
    """Gives one classifier's maps over words."""

    def __init__(self, classifier: Classifier) -> None:
        self._classifier = classifier
        self.tokens = TokenExplainer(classifier)

    def __call__(
        self,
        texts: Sequence[str],
        words: Sequence[Spans],
        method: str,
        start_layer: int,
        contrast: bool = False,
        targets: Sequence[int] | None = None,
    ) -> list[WordMap]:
        """Explain texts that are already cleaned and split into words: their `targets`, or the predicted classes."""
        (maps,) = self.in_several_ways(texts, words, [Way(method, start_layer, contrast)], targets)
        return maps

    def in_several_ways(
        self, texts: Sequence[str], words: Sequence[Spans], ways: Sequence[Way], targets: Sequence[int] | None = None
    ) -> list[list[WordMap]]:
        """The maps of each way in turn."""
        tokenized = self._classifier.tokenize(texts)
        by_way = self.tokens.in_several_ways([pieces.ids for pieces in tokenized], ways, targets)
        wanted = [None] * len(texts) if targets is None else targets
        return [list(map(self._by_word, maps, tokenized, words, wanted, strict=True)) for maps in by_way]

    def decisions(self, texts: Sequence[Text], ways: Sequence[Way]) -> list[list[WordMap]]:
        """In each way, explain the class that each text gets or, of several labels, whether it gets its own."""
        strings = [text.text for text in texts]
        spans = [text.spans for text in texts]
        by_way = self.in_several_ways(strings, spans, ways, asked_labels(self._classifier, texts))
        if not self._classifier.multi_label:
            return by_way
        return [[_as_decided(found, way) for found in maps] for way, maps in zip(ways, by_way, strict=True)]

    def _by_word(self, found: TokenMap, pieces: Pieces, words: Spans, target: int | None) -> WordMap:
        chosen = int(found.logits.argmax()) if target is None else target
        return WordMap(
            relevance=pool_pieces(found.relevance, pieces.spans, words),
            label=self._classifier.labels[chosen],
            probability=float(self._classifier.probabilities(found.logits)[chosen]),
        )


def _as_decided(found: WordMap, way: Way) -> WordMap:
    """The map of a label that the model withholds is turned, to explain that."""
    if found.probability > 0.5:
        return found
    sign = -1 if is_signed(way.method) else 1
    return WordMap(sign * found.relevance, f"not {found.label}", 1 - found.probability)


def asked_labels(classifier: Classifier, texts: Sequence[Text]) -> list[int] | None:
    """A multi-label study has a text once for each of its labels, and asks of that one. Other studies ask of none."""
    return [classifier.labels.index(text.label) for text in texts] if classifier.multi_label else None
