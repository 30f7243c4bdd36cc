"""The ways in which recognizers score the words of partly masked texts. Each sets itself up for one model."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from seedlens.complexity.patterns import against_rivals, patterns, weighted_attention
from seedlens.complexity.probe import Answer, Request, Scorer
from seedlens.explain.attention import Readout, find_readout, plain_attention
from seedlens.explain.batches import BatchMethod, apply
from seedlens.explain.gradients import Reading, one_reading
from seedlens.explain.masking import Masker
from seedlens.explain.methods.lrp import LRP
from seedlens.explain.registry import Backward, times_input
from seedlens.explain.words import Spans, pool_pieces
from seedlens.stats.arrays import Floats

# From a method's result for one text, the spans of its pieces and those of its words, a score for each word.
type ToWords = Callable[[NDArray[Any], Spans, Spans], Floats]


def by_attnlrp(masker: Masker) -> Scorer:
    """Score words by their share in the decision's lead over its rivals."""
    method = one_reading(masker.classifier.network, Reading(Backward.ATTNLRP, times_input, against_rivals))
    return Scorer(partial(_scores, masker, method, pool_pieces), cost=2)


def by_patterns(masker: Masker) -> Scorer:
    """Score words by their total weight in the text's patterns."""
    network = masker.classifier.network
    to_words = partial(_pattern_sums, find_readout(network))
    return Scorer(partial(_scores, masker, partial(weighted_attention, network), to_words), cost=2)


def by_lrp(masker: Masker) -> Scorer:
    """Score words by LRP from layer 1, as the paper does, unless the model has only layer 0."""
    network = masker.classifier.network
    method = LRP(network, start_layer=min(1, network.architecture.layers - 1))
    return Scorer(partial(_scores, masker, method, pool_pieces), cost=4)


def by_attention(masker: Masker) -> Scorer:
    """Score words by the attention paid to them by the tokens that the head reads."""
    network = masker.classifier.network
    method = partial(plain_attention, network, find_readout(network))
    return Scorer(partial(_scores, masker, method, pool_pieces), cost=1)


def at_random(masker: Masker) -> Scorer:
    """Score words by chance, as a baseline for the others."""
    return Scorer(partial(_random_scores, masker), cost=1)


def _scores(masker: Masker, method: BatchMethod, to_words: ToWords, requests: Sequence[Request]) -> list[Answer]:
    tokenized = masker.tokenize([(request.probe.text, request.masked) for request in requests])
    # Searches start together, so either every decision is known or none is.
    targets = [request.probe.label for request in requests if request.probe.label is not None] or None
    maps = apply(method, masker.classifier.network, [pieces.ids for pieces in tokenized], targets)
    answers = []
    for request, pieces, found in zip(requests, tokenized, maps, strict=True):
        words = masker.spans(request.probe.text, request.masked)
        answers.append(Answer(found.logits, to_words(found.relevance, pieces.spans, words)))
    return answers


def _pattern_sums(readout: Readout, weighted: NDArray[Any], pieces: Spans, words: Spans) -> Floats:
    return patterns(weighted, pieces, words, readout).sum(axis=0)


def _random_scores(masker: Masker, requests: Sequence[Request]) -> list[Answer]:
    texts = [request.probe.text for request in requests]
    answers = []
    for text, logits in zip(texts, masker.logits([(text, ()) for text in texts]), strict=True):
        # Seeded by the text itself, so that its scores do not depend on which other texts come with it.
        random = np.random.default_rng(crc32(text.text.encode()))
        answers.append(Answer(logits, random.random(len(text.spans))))
    return answers
