"""The key set policy: grow a recognizer's set until the decision changes, then drop what the change does not need."""

import math
from collections.abc import Sequence

from seedlens.complexity.found import Found
from seedlens.complexity.probe import Probe, Search, Words, run_together
from seedlens.complexity.recognizers import TopWords, recognizer
from seedlens.errors import InputError
from seedlens.explain.masking import Maskable, Masker
from seedlens.storage.steps import note_step

# Enough to fill batches until the last few searches end; few enough that their patterns fit in memory.
_TEXTS_AT_ONCE = 256
# A long text's set of up to this size has few words to spare, so trying to drop several at once would waste calls.
_TIGHT_WORDS = 20
_LIKELY_KNOWN = 4  # calls of a pass that earlier ones have answered


def find_key_sets(
    masker: Masker, texts: Sequence[Maskable], name: str, largest: float = math.inf, pruning_tokens: float = math.inf
) -> list[Found]:
    """Each text's key set, by the recognizer `name`.

    No set over `largest` words is tried, and dropping words stops once it has cost a text `pruning_tokens`.
    """
    if masker.classifier.multi_label:
        raise InputError(
            "A key set changes the choice of one class among several, and this model gives each label its own "
            "probability. Use `explain`."
        )
    scorer, proposer = recognizer(name, masker)
    found: list[Found] = []

    def note_round(done: int) -> None:
        note_step("key set", len(found) + done, len(texts))

    for start in range(0, len(texts), _TEXTS_AT_ONCE):
        searches = [
            key_set(Probe(text, scorer.cost), proposer, masker.classifier.labels, largest, pruning_tokens)
            for text in texts[start : start + _TEXTS_AT_ONCE]
        ]
        found += run_together(searches, masker, scorer, note_round)
    return found


def key_set(
    probe: Probe, proposer: type[TopWords], labels: list[str], largest: float, pruning_tokens: float
) -> Search[Found]:
    """The search for one text's key set."""
    ranking = yield from probe.ranking(())
    proposals = proposer(probe, ranking)
    every_word = tuple(range(len(probe.text.spans)))
    before, all_masked = yield from probe.classes([(), every_word])
    seen = len(probe.text.seen)
    nothing = Found(
        words=[],
        label=labels[before],
        label_after=None,
        first_size=None,
        minimal=True,
        masked_label=labels[all_masked],
        seen=seen,
        calls=0,
    )
    first = yield from proposals.first_change(int(min(seen, largest)))
    if not first:
        return nothing._replace(calls=probe.calls)
    words, minimal = yield from _pruned(probe, first, most_calls=probe.calls + pruning_tokens / probe.text.tokens)
    (after,) = yield from probe.classes([words])
    return nothing._replace(
        words=sorted(words), label_after=labels[after], first_size=len(first), minimal=minimal, calls=probe.calls
    )


def _pruned(probe: Probe, words: Words, most_calls: float) -> Search[tuple[Words, bool]]:
    """Drop ever shorter stretches, the words chosen last first, until a whole pass drops no single word.

    Gives the words that are left, and whether they are known to be minimal.
    """
    stretch = _longest_stretch(probe, words)
    while True:
        before = words
        if stretch == 1 and len(words) > most_calls - probe.calls + _LIKELY_KNOWN:
            return words, len(words) == 1  # a pass that cannot be finished would prove nothing
        for end in range(len(words), 0, -stretch):
            if probe.calls >= most_calls:
                return words, len(words) == 1
            rest = words[: max(0, end - stretch)] + words[end:]
            if (yield from probe.flips(rest)):
                words = rest
        if stretch == 1 and words == before:
            return words, True
        stretch = max(1, min(stretch // 2, _longest_stretch(probe, words)))


def _longest_stretch(probe: Probe, words: Words) -> int:
    return 1 if probe.is_long and len(words) <= _TIGHT_WORDS else max(1, len(words) // 4)
