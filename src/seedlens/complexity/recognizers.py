"""Recognizers: each proposes, for any size, the set of words most likely to change a decision.

Planning a study reads their names, so whatever loads torch is imported with `lazy`.
"""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from seedlens.errors import InputError
lazy from seedlens.complexity import scoring
lazy from seedlens.complexity.probe import Probe, Scorer, Search, Words
lazy from seedlens.explain.masking import Masker

# Beyond this, a call is costly and a few words seldom decide, so a search takes larger steps.
LONG_TOKENS = 128
# How many words `search` tries as the first, the second and the third of a set.
_TRIES = (2, 4, 4)
_LAST_SINGLE_STEP = 4
# Masking words costs a decision's lead about this many times their AttnLRP. A search starts from it, then measures.
_USUAL_LOSS_PER_SCORE = 4.0


class TopWords:
    """Proposes the top of one ranking."""

    def __init__(self, probe: Probe, ranking: Words) -> None:
        self._probe = probe
        self._ranking = ranking

    def propose(self, size: int) -> Search[Words]:
        """A set of `size` words, which has been tried on the model. Sizes must come in increasing order."""
        yield from self._probe.classes([self._ranking[:size]])
        return self._ranking[:size]

    def first_change(self, largest: int) -> Search[Words]:
        """The first set that changes the decision, or none. Sizes go 1, 2, 3, 4, then double, and end at `largest`."""
        size = 0
        while size < largest:
            size = min(largest, size + 1 if size < _LAST_SINGLE_STEP else 2 * size)
            words = yield from self.propose(size)
            if (yield from self._probe.flips(words)):
                return words
        return ()


class Reranking(TopWords):
    """Grows one set, ranking the other words again each time. For sizes 1 to 3 it tries a few and keeps the best."""

    _chosen: Words = ()

    def propose(self, size: int) -> Search[Words]:
        probe = self._probe
        chosen = self._chosen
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

    def first_change(self, largest: int) -> Search[Words]:
        return self._leaping(largest) if self._probe.is_long else super().first_change(largest)

    def _leaping(self, largest: int) -> Search[Words]:
        """Add as many words as their scores say that the decision's lead needs, but at most double the set."""
        probe = self._probe
        ranking = self._ranking
        chosen: Words = ()
        loss_per_score = _USUAL_LOSS_PER_SCORE
        while len(chosen) < largest:
            lead = probe.lead(chosen)
            totals = probe.scores.clip(0).cumsum()
            needed = int((loss_per_score * totals).searchsorted(lead)) + 1
            most = min(max(_LAST_SINGLE_STEP, len(chosen)), largest - len(chosen))
            step = min(max(needed, len(chosen) // 8), most)
            chosen += ranking[:step]
            is_last = len(chosen) == largest
            if (step >= needed or is_last) and (yield from probe.flips(chosen)):
                return chosen
            if is_last:
                break
            # Where no change was expected, the call that ranks the other words has tried this set too.
            ranking = yield from probe.ranking(chosen)
            if (yield from probe.flips(chosen)):
                return chosen
            loss_per_score = max(0, lead - probe.lead(chosen)) / max(totals[step - 1], 1e-9)
        return ()


# An alias is evaluated only on demand, whereas a NamedTuple evaluates its annotations and so would load torch.
type MakeScorer = Callable[[Masker], Scorer]


class Recognizer(NamedTuple):
    """A way to score words, and a way to make sets from their ranking."""

    scorer: MakeScorer
    proposer: type[TopWords]


RECOGNIZERS: Mapping[str, Recognizer] = frozendict(
    search=Recognizer(lambda masker: scoring.by_attnlrp(masker), Reranking),
    patterns=Recognizer(lambda masker: scoring.by_patterns(masker), TopWords),
    lrp=Recognizer(lambda masker: scoring.by_lrp(masker), TopWords),
    attention=Recognizer(lambda masker: scoring.by_attention(masker), TopWords),
    random=Recognizer(lambda masker: scoring.at_random(masker), TopWords),
)


def recognizer(name: str, masker: Masker) -> tuple[Scorer, type[TopWords]]:
    """The scorer and the proposer of the recognizer `name`, set up for the masker's model."""
    if name not in RECOGNIZERS:
        raise InputError(f"There is no recognizer {name!r}. Choose one of: {', '.join(RECOGNIZERS)}.")
    masker.classifier.network.requires_grad_(False)
    chosen = RECOGNIZERS[name]
    return chosen.scorer(masker), chosen.proposer
