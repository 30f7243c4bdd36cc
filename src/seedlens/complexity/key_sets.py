"""The key set policy: grow a recognizer's set until the decision changes, then drop what the change does not need."""

import math
from collections.abc import Iterator, Sequence

from seedlens.complexity.found import Found
from seedlens.complexity.probe import Probe, Search, Words, run_together
from seedlens.complexity.recognizers import TopWords, recognizer
from seedlens.explain.masking import Maskable, Masker

# Enough to fill batches until the last few searches end; few enough that their patterns fit in memory.
_TEXTS_AT_ONCE = 256


def find_key_sets(
    masker: Masker, texts: Sequence[Maskable], name: str, largest: float = math.inf, pruning_tokens: float = math.inf
) -> list[Found]:
    """No set over `largest` words is tried, and dropping words stops once it has cost a text `pruning_tokens`."""
    scorer, proposer = recognizer(name, masker)
    found = []
    for start in range(0, len(texts), _TEXTS_AT_ONCE):
        searches = [
            key_set(Probe(text, scorer.cost), proposer, masker.classifier.labels, largest, pruning_tokens)
            for text in texts[start : start + _TEXTS_AT_ONCE]
        ]
        found += run_together(searches, masker, scorer)
    return found


def key_set(
    probe: Probe, proposer: type[TopWords], labels: list[str], largest: float, pruning_tokens: float
) -> Search[Found]:
    proposals = proposer(probe, (yield from probe.ranking(())))
    seen, everything = len(probe.text.seen), tuple(range(len(probe.text.spans)))
    label, masked_label = (labels[found] for found in (yield from probe.classes([(), everything])))
    for size in _sizes(int(min(seen, largest))):
        words = yield from proposals.propose(size)
        if (yield from probe.flips(words)):
            words, minimal = yield from _pruned(probe, words, probe.calls + pruning_tokens / probe.text.tokens)
            (after,) = yield from probe.classes([words])
            return Found(sorted(words), label, labels[after], size, minimal, masked_label, seen, probe.calls)
    return Found([], label, None, None, True, masked_label, seen, probe.calls)


def _sizes(largest: int) -> Iterator[int]:
    """1, 2, 3, 4, then twice as many each time, and last `largest`."""
    size = 0
    while size < largest:
        yield (size := min(largest, size + 1 if size < 4 else 2 * size))


def _pruned(probe: Probe, words: Words, most_calls: float) -> Search[tuple[Words, bool]]:
    """Drop ever shorter stretches, the words chosen last first, until a whole pass drops no single word."""
    stretch = max(1, len(words) // 4)
    while True:
        before = words
        for end in range(len(words), 0, -stretch):
            if probe.calls >= most_calls:
                return words, len(words) == 1
            if (yield from probe.flips(rest := words[: max(0, end - stretch)] + words[end:])):
                words = rest
        if stretch == 1 and words == before:
            return words, True
        stretch = max(1, min(stretch // 2, len(words) // 4))
