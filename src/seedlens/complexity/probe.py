"""Searches written for one text at a time, whose calls to the model share batches.

A search is a generator. It yields what it needs from the model, and `run_together` resumes it with the answer.
"""

from collections.abc import Callable, Generator, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from seedlens.explain.masking import Maskable, Masker

T = TypeVar("T")
Words = tuple[int, ...]


class Request(NamedTuple):
    probe: Probe
    masked: Words
    wants_scores: bool


class Answer(NamedTuple):
    logits: NDArray[Any]
    scores: NDArray[Any] | None = None  # for each word


Search = Generator[list[Request], list[Answer], T]


class Scorer(NamedTuple):
    score: Callable[[Sequence[Request]], list[Answer]]
    cost: int  # its arithmetic, in forward passes


class Probe:
    """What is known of one text's decision. Nothing is asked twice."""

    def __init__(self, text: Maskable, score_cost: int) -> None:
        self.text, self.calls, self._score_cost = text, 0, score_cost
        self.label: int | None = None  # set by the first request, which masks nothing
        self._logits: dict[frozenset[int], NDArray[Any]] = {}

    def ranking(self, masked: Words) -> Search[Words]:
        """The other words that the model sees, from the one that most supports the decision down."""
        ((logits, scores),) = yield [Request(self, masked, True)]
        self._learn(masked, logits, self._score_cost)
        assert scores is not None
        others = np.setdiff1d(self.text.seen, masked).astype(int)
        return tuple(others[np.argsort(-scores[others], kind="stable")].tolist())

    def classes(self, sets: Sequence[Words]) -> Search[list[int]]:
        """The class that the text gets with each set masked."""
        if new := [masked for masked in sets if frozenset(masked) not in self._logits]:
            answers = yield [Request(self, masked, False) for masked in new]
            for masked, answer in zip(new, answers, strict=True):
                self._learn(masked, answer.logits, 1)
        return [int(self._logits[frozenset(masked)].argmax()) for masked in sets]

    def flips(self, *sets: Words) -> Search[bool]:
        """Whether masking any one of the sets changes the decision."""
        return any(found != self.label for found in (yield from self.classes(sets)))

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


def run_together[T](searches: Sequence[Search[T]], masker: Masker, scorer: Scorer | None = None) -> list[T]:
    results: dict[int, T] = {}
    answers: dict[int, Any] = dict.fromkeys(range(len(searches)))
    while answers:
        asked = {}
        for index, answer in answers.items():
            try:
                asked[index] = searches[index].send(answer)
            except StopIteration as finished:
                results[index] = finished.value
        requests = [request for of_text in asked.values() for request in of_text]
        plain = iter(masker.logits([(r.probe.text, r.masked) for r in requests if not r.wants_scores]))
        scored = iter(scorer.score([r for r in requests if r.wants_scores]) if scorer else [])
        answers = {
            index: [next(scored) if request.wants_scores else Answer(next(plain)) for request in of_text]
            for index, of_text in asked.items()
        }
    return [results[index] for index in range(len(searches))]
