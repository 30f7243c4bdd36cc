"""Recognizers: each proposes, for any size, the set of words most likely to change a decision."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from seedlens.complexity.patterns import against_rivals, patterns, weighted_attention
from seedlens.complexity.probe import Answer, Probe, Request, Scorer, Search, Words
from seedlens.errors import InputError
from seedlens.explain.attention import plain_attention
from seedlens.explain.attnlrp import AttnLRP
from seedlens.explain.batches import Method, apply
from seedlens.explain.lrp import LRP
from seedlens.explain.masking import Masker
from seedlens.explain.names import RECOGNIZERS
from seedlens.explain.words import Spans, pool_pieces
from seedlens.stats.arrays import Floats

# How many words `search` tries as the first, the second and the third of a set.
_TRIES = (2, 4, 4)


class TopWords:
    """Proposes the top of one ranking."""

    def __init__(self, probe: Probe, ranking: Words) -> None:
        self._probe, self._ranking = probe, ranking

    def propose(self, size: int) -> Search[Words]:
        yield from self._probe.classes([self._ranking[:size]])
        return self._ranking[:size]


class Reranking(TopWords):
    """Grows one set, ranking the other words again each time. For sizes 1 to 3 it tries a few and keeps the best."""

    _chosen: Words = ()

    def propose(self, size: int) -> Search[Words]:
        """Sizes must come in increasing order."""
        probe, chosen = self._probe, self._chosen
        is_all = size >= len(probe.text.seen)
        if chosen and not is_all:
            self._ranking = yield from probe.ranking(chosen)
        others = tuple(word for word in self._ranking if word not in chosen)
        if size > len(_TRIES) or is_all:
            candidates = [chosen + others[: size - len(chosen)]]
        else:
            candidates = [(*chosen, word) for word in others[: _TRIES[size - 1]]]
        tried = []
        for candidate in candidates:
            tried.append(candidate)
            if (yield from probe.flips(candidate)):
                break
        self._chosen = min(tried, key=probe.lead)
        return self._chosen


def recognizer(name: str, masker: Masker) -> tuple[Scorer, type[TopWords]]:
    encoder = masker.classifier.encoder.requires_grad_(False)
    if name == "search":
        attnlrp = partial(AttnLRP(encoder), toward=against_rivals)
        return Scorer(partial(_scores, masker, attnlrp, pool_pieces), 2), Reranking
    if name == "patterns":
        return Scorer(partial(_scores, masker, partial(weighted_attention, encoder), _column_sums), 2), TopWords
    if name == "lrp":
        lrp = partial(LRP(encoder), start_layer=min(1, len(encoder.layers) - 1), broadcast=False)
        return Scorer(partial(_scores, masker, lrp, pool_pieces), 4), TopWords
    if name == "attention":
        return Scorer(partial(_scores, masker, partial(plain_attention, encoder), pool_pieces), 1), TopWords
    if name == "random":
        return Scorer(partial(_random_scores, masker), 1), TopWords
    raise InputError(f"There is no recognizer {name!r}. Choose one of: {', '.join(RECOGNIZERS)}.")


def _scores(
    masker: Masker,
    method: Method,
    to_words: Callable[[NDArray[Any], Spans, Spans], Floats],
    requests: Sequence[Request],
) -> list[Answer]:
    tokenized = masker.tokenize([(request.probe.text, request.masked) for request in requests])
    # Searches start together, so either every decision is known or none is.
    targets = [request.probe.label for request in requests if request.probe.label is not None] or None
    maps = apply(method, [pieces.ids for pieces in tokenized], targets, masker.classifier.encoder.device)
    return [
        Answer(found.logits, to_words(found.relevance, pieces.spans, masker.spans(probe.text, masked)))
        for (probe, masked, _), pieces, found in zip(requests, tokenized, maps, strict=True)
    ]


def _column_sums(weighted: NDArray[Any], pieces: Spans, words: Spans) -> Floats:
    return patterns(weighted, pieces, words).sum(axis=0)


def _random_scores(masker: Masker, requests: Sequence[Request]) -> list[Answer]:
    """Drawn from the text itself, so that they do not depend on which other texts come with it."""
    texts = [request.probe.text for request in requests]
    return [
        Answer(logits, np.random.default_rng(crc32(text.text.encode())).random(len(text.spans)))
        for text, logits in zip(texts, masker.logits([(text, ()) for text in texts]), strict=True)
    ]
