"""The resources that rules declare. Memory and time are generous, and grow with each attempt."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from seedlens.analyses.verdict.followed import fallback
from seedlens.explain.faithfulness import shares_in_turn
from seedlens.pipeline.costs import Costs, method_passes
from seedlens.settings.study import StudySettings
from seedlens.storage.layout import FOLLOWED

_START_MINUTES = 10
_SLOW_CORE_GFLOPS = 10
# Assumed, and not measured: an old GPU in float32, and what starting its kernels adds to one pass over one text.
_SLOW_GPU_GFLOPS = 1000
_GPU_SECONDS_PER_PASS = 0.01
_PASSES_PER_REMOVAL = 1.5  # under 2, since maps share their top words and deletion shortens a text
_MAP_BYTES = 60  # for a word of one text, in the tables that have a row for each


@dataclass(frozen=True)
class Needs:
    study: StudySettings
    costs: Callable[[str], Costs]

    def inference(
        self,
        texts: int | Callable[[Any], int],
        passes: float | None = None,
        longest: float = math.inf,
        model: str | None = None,
        copies: int = 1,
    ) -> dict[str, Any]:
        """For `passes` over `texts` of at most `longest` tokens, or else those of the job's method."""

        def costs(wildcards: Any) -> Costs:
            return self.costs(model or wildcards.model)

        def tokens(wildcards: Any, at_most: bool) -> float:
            length = int(min(longest, costs(wildcards).mean_tokens))
            own = self._method_passes(wildcards.method, length, at_most) if passes is None else passes
            return copies * (texts(wildcards) if callable(texts) else texts) * own * length

        return self._declared(costs, lambda wildcards: copies * costs(wildcards).inference_mb(), tokens)

    def judging(self, texts: int, removals: float) -> dict[str, Any]:
        """For a job that takes words from each text in this many ways, for each share, by masking and by deletion."""
        seeds = min(self.study.faithfulness.seeds, *(len(self.study.seeds_of(model)) for model in self.study.models))
        shares = len(shares_in_turn(0, max(1, seeds)))
        return self.inference(texts, passes=2 + _PASSES_PER_REMOVAL * removals * shares)

    def training(self, texts: int) -> dict[str, Any]:
        points = self.study.search.points()

        def costs(wildcards: Any) -> Costs:
            return self.costs(wildcards.model)

        def tokens(wildcards: Any, at_most: bool) -> float:
            recipe = self.study.training_of(wildcards.model)
            search = self.study.search
            # Until a search has a winner, the costliest point that it tries.
            point = points.get(wildcards.get("point"), {})
            epochs = point.get("epochs", max(search.epochs, default=recipe.epochs))
            batch_size = point.get("batch_size", min(search.batch_size, default=recipe.batch_size))
            for_head = texts * costs(wildcards).mean_tokens if recipe.head_first else 0
            return for_head + epochs * costs(wildcards).epoch_tokens(texts, int(batch_size), bool(recipe.lora))

        return self._declared(costs, lambda wildcards: costs(wildcards).training_mb(), tokens)

    def tables(self, texts: int) -> dict[str, Any]:
        """For a job that goes through every explanation of `texts`, or through as many texts of the corpus."""
        sets = [(len(self.study.seeds_of(model)), self.costs(model).mean_tokens) for model in self.study.models]
        methods = len(self.study.explain.methods)
        megabytes = 1500 + methods * sum(texts * (_MAP_BYTES * words + 100 * seeds) for seeds, words in sets) // 10**6
        minutes = _START_MINUTES + methods * sum(texts * (1 + seeds**2 / 20_000) for seeds, _ in sets) / 200
        return {
            "mem_mb": lambda wildcards, attempt: attempt * megabytes,
            "runtime": lambda wildcards, attempt: math.ceil(attempt * minutes),
        }

    def _method_passes(self, method: str, tokens: int, at_most: bool) -> float:
        """Until the verdict has chosen a method, the most that it could take, or what the likeliest does."""
        methods = self.study.explain.methods
        if method != FOLLOWED:
            return method_passes(method, tokens)
        return max(method_passes(name, tokens) for name in (methods if at_most else [fallback(methods).method]))

    def _declared(
        self, costs: Callable[[Any], Costs], megabytes: Callable[[Any], int], tokens: Callable[[Any, bool], float]
    ) -> dict[str, Any]:
        """For forward passes over `tokens` in all. `gflop` limits nothing: it is for the forecast of a run's time."""
        on_gpu = self.study.device != "cpu"

        def minutes(wildcards: Any, attempt: int) -> int:
            return attempt * _minutes(costs(wildcards), tokens(wildcards, True), on_gpu)

        return {
            "gpu": int(on_gpu),
            "mem_mb": lambda wildcards, attempt: attempt * megabytes(wildcards),
            "runtime": minutes,
            "gflop": lambda wildcards: costs(wildcards).gflop(tokens(wildcards, False)),
        }


def _minutes(costs: Costs, tokens: float, on_gpu: bool) -> int:
    """A time limit, which only a cluster enforces. There, a job that asks for a GPU gets one."""
    if on_gpu:
        seconds = costs.gflop(tokens) / _SLOW_GPU_GFLOPS + _GPU_SECONDS_PER_PASS * tokens / costs.mean_tokens
    else:
        seconds = costs.gflop(tokens) / _SLOW_CORE_GFLOPS
    return _START_MINUTES + int(seconds / 60)
