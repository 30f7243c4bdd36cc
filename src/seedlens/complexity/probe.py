"""Searches written for one text at a time, whose calls to the model share batches.

A search is a generator. It yields what it needs from the model, and `run_together` resumes it with the answer.
"""

from collections.abc import Callable, Generator, Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from seedlens.complexity.recognizers import LONG_TOKENS
from seedlens.explain.masking import Maskable, Masker

# Indices into a text's words.
type Words = tuple[int, ...]


class Request(NamedTuple):
    """A question to the model about the probe's text, with some words masked."""

    probe: Probe
    masked: Words
    wants_scores: bool


class Answer(NamedTuple):
    logits: NDArray[Any]
    scores: NDArray[Any] | None = None  # for each word


type Search[T] = Generator[list[Request], list[Answer], T]


class Scorer(NamedTuple):
    """Answers the requests that want a score for each word."""

    score: Callable[[Sequence[Request]], list[Answer]]
    cost: int  # its arithmetic, in forward passes


class Probe:
    """What is known of one text's decision. Nothing is asked twice."""

    def __init__(self, text: Maskable, score_cost: int) -> None:
        self.text = text
        self.is_long = text.tokens > LONG_TOKENS
        self.calls = 0  # in forward passes
        self._score_cost = score_cost
        self.label: int | None = None  # set by the first request, which masks nothing
        self.scores = np.empty(0)  # of the words of the latest ranking, in its order
        self._logits: dict[frozenset[int], NDArray[Any]] = {}

    def ranking(self, masked: Words) -> Search[Words]:
        """The other words that the model sees, from the one that most supports the decision down."""
        (answer,) = yield [Request(self, masked, wants_scores=True)]
        self._learn(masked, answer.logits, self._score_cost)
        assert answer.scores is not None
        others = np.setdiff1d(self.text.seen, masked).astype(int)
        ranked = others[np.argsort(-answer.scores[others], kind="stable")]
        self.scores = np.nan_to_num(answer.scores[ranked])  # a mask can push the last words out of view
        return tuple(ranked.tolist())

    def classes(self, sets: Sequence[Words]) -> Search[list[int]]:
        """The class that the text gets with each set masked."""
        new = [masked for masked in sets if frozenset(masked) not in self._logits]
        if new:
            answers = yield [Request(self, masked, wants_scores=False) for masked in new]
            for masked, answer in zip(new, answers, strict=True):
                self._learn(masked, answer.logits, cost=1)
        return [int(self._logits[frozenset(masked)].argmax()) for masked in sets]

    def flips(self, *sets: Words) -> Search[bool]:
        """Whether masking any one of the sets changes the decision."""
        classes = yield from self.classes(sets)
        return any(found != self.label for found in classes)

    def lead(self, masked: Words) -> float:
        """How far the decision stays ahead of its best rival, for a set that has been tried."""
        logits = self._logits[frozenset(masked)]
        assert self.label is not None
        return float(logits[self.label] - np.delete(logits, self.label).max())

    def _learn(self, masked: Words, logits: NDArray[Any], cost: int) -> None:
        self._logits.setdefault(frozenset(masked), logits)
        self.calls += cost
        if self.label is None:
            self.label = int(logits.argmax())


def run_together[T](
    searches: Sequence[Search[T]],
    masker: Masker,
    scorer: Scorer | None = None,
    on_round: Callable[[int], None] = lambda done: None,
) -> list[T]:
    """Each search's result. They advance in step, so that requests fill batches. `on_round` hears how many ended."""
    results: dict[int, T] = {}
    # What to resume each unfinished search with. None starts it.
    answers: dict[int, Any] = dict.fromkeys(range(len(searches)))
    while answers:
        asked = {}
        for index, answer in answers.items():
            try:
                asked[index] = searches[index].send(answer)
            except StopIteration as finished:
                results[index] = finished.value
        on_round(len(results))
        answered = _answer([*requests for requests in asked.values()], masker, scorer)
        answers = {index: list(islice(answered, len(requests))) for index, requests in asked.items()}
    return [results[index] for index in range(len(searches))]


def _answer(requests: Sequence[Request], masker: Masker, scorer: Scorer | None) -> Iterator[Answer]:
    """The answers in the requests' order, from one call for those that want scores and one for the others."""
    unscored = [(request.probe.text, request.masked) for request in requests if not request.wants_scores]
    to_score = [request for request in requests if request.wants_scores]
    logits = iter(masker.logits(unscored))
    scored = iter(scorer.score(to_score) if scorer else [])
    return (next(scored) if request.wants_scores else Answer(next(logits)) for request in requests)
