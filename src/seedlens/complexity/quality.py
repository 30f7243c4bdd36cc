"""The ground truth on short texts, and how near each recognizer comes to it."""

from collections.abc import Sequence
from itertools import combinations
from math import comb
from typing import NamedTuple

import numpy as np
import pandas as pd

from seedlens.complexity.key_sets import find_key_sets
from seedlens.complexity.probe import Probe, Search, run_together
from seedlens.complexity.recognizers import RECOGNIZERS, TopWords, recognizer
from seedlens.corpus.word_table import Text
from seedlens.explain.masking import Maskable, Masker
from seedlens.stats.sampling import stratified_order
from seedlens.storage.tables import Tables

SIZES = (1, 2)
SHORT_WORDS = 30
_PAIRS_AT_ONCE = 16


class Truth(NamedTuple):
    """Whether any word, and any pair of words, changes a text's decision."""

    word: bool
    pair: bool


class Score(NamedTuple):
    recognizer: str
    size: int
    texts: int
    possible: int  # texts that some set of this size changes
    found: int  # texts that the recognizer's set changes
    score: float
    calls: float  # per text, up to this size, beyond the prediction itself
    exhaustive_calls: float


def quality_tables(masker: Masker, texts: Sequence[Text], count: int, name: str) -> Tables:
    """On up to `count` short texts: every recognizer's scores, and the true sizes beside those that `name` finds."""
    short = [texts[i] for i in stratified_order([t.label for t in texts]) if len(texts[i].spans) <= SHORT_WORDS]
    prepared = masker.prepare([text.text for text in short], [text.spans for text in short])
    chosen = [i for i, text in enumerate(prepared) if len(text.seen) >= max(SIZES)][:count]
    prepared = [prepared[i] for i in chosen]
    truths = ground_truth(masker, prepared)
    sizes = [
        (short[i].text_id, found.label, 1 if truth.word else 2 if truth.pair else None, len(found.words) or None)
        for i, truth, found in zip(chosen, truths, find_key_sets(masker, prepared, name), strict=True)
    ]
    rows = [row for other in RECOGNIZERS for row in scores(masker, prepared, truths, other)]
    by_text = pd.DataFrame(sizes, columns=["text_id", "label", "true_size", "key_set_size"])
    return {
        "recognizers": pd.DataFrame(rows, columns=list(Score._fields)),
        "ground_truth": by_text.astype({"true_size": "Int64", "key_set_size": "Int64"}),
    }


def ground_truth(masker: Masker, texts: Sequence[Maskable]) -> list[Truth]:
    return run_together([_truth(Probe(text, 0)) for text in texts], masker)


def _truth(probe: Probe) -> Search[Truth]:
    yield from probe.classes([()])
    by_word = yield from probe.flips(*((word,) for word in probe.text.seen))
    # One pair that works settles it, so the likeliest go first.
    pairs = sorted(combinations(probe.text.seen, 2), key=lambda pair: probe.lead(pair[:1]) + probe.lead(pair[1:]))
    for start in range(0, len(pairs), _PAIRS_AT_ONCE):
        if (yield from probe.flips(*pairs[start : start + _PAIRS_AT_ONCE])):
            return Truth(by_word, True)
    return Truth(by_word, False)


def scores(masker: Masker, texts: Sequence[Maskable], truths: Sequence[Truth], name: str) -> list[Score]:
    """Every text needs two words or more."""
    scorer, proposer = recognizer(name, masker)
    attempts = np.array(run_together([_attempts(Probe(text, scorer.cost), proposer) for text in texts], masker, scorer))
    rows = []
    for i, size in enumerate(SIZES if texts else ()):
        possible, found = sum(truth[i] for truth in truths), int(attempts[:, i, 0].sum())
        exhaustive = float(np.mean([sum(comb(len(text.seen), n) for n in SIZES[: i + 1]) for text in texts]))
        score = found / possible if possible else np.nan
        rows.append(Score(name, size, len(texts), possible, found, score, attempts[:, i, 1].mean(), exhaustive))
    return rows


def _attempts(probe: Probe, proposer: type[TopWords]) -> Search[list[tuple[bool, int]]]:
    proposals, attempts = proposer(probe, (yield from probe.ranking(()))), []
    for size in SIZES:
        changes = yield from probe.flips((yield from proposals.propose(size)))
        attempts.append((changes, probe.calls - 1))
    return attempts
