"""The resources that rules declare. Memory and time are generous, and grow with each attempt."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from seedlens.pipeline.costs import EPOCH_PASSES, Costs, method_passes
from seedlens.settings.study import StudySettings

_START_MINUTES = 10
_SLOW_CORE_GFLOPS = 10
_MAP_BYTES = 60  # for a word of one text, in the tables that have a row for each


@dataclass(frozen=True)
class Needs:
    study: StudySettings
    costs: Callable[[str], Costs]

    def inference(
        self, texts: int, passes: float | None = None, more_tokens: int = 0, model: str | None = None, copies: int = 1
    ) -> dict[str, Any]:
        """For `passes` over `texts`, or else those of the job's method. Each text may cost `more_tokens` too."""

        def costs(wildcards: Any) -> Costs:
            return self.costs(model or wildcards.model)

        def gflop(wildcards: Any) -> int:
            length = costs(wildcards).mean_tokens
            own = method_passes(wildcards.method, length) if passes is None else passes
            return costs(wildcards).gflop(copies * texts * (own * length + min(more_tokens, length**2 // 2)))

        return self._declared(lambda wildcards: copies * costs(wildcards).inference_mb(), gflop)

    def training(self, texts: int) -> dict[str, Any]:
        points = self.study.search.points()

        def gflop(wildcards: Any) -> int:
            # Until a search has a winner, the most that it tries.
            most = max(self.study.search.epochs, default=self.study.training_of(wildcards.model).epochs)
            epochs = points.get(wildcards.get("point"), {}).get("epochs", most)
            costs = self.costs(wildcards.model)
            return costs.gflop(EPOCH_PASSES * epochs * texts * costs.mean_tokens)

        return self._declared(lambda wildcards: self.costs(wildcards.model).training_mb(), gflop)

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

    def _declared(self, megabytes: Callable[[Any], int], gflop: Callable[[Any], int]) -> dict[str, Any]:
        """`gflop` limits nothing: it is the job's arithmetic, for the forecast of a run's time."""
        return {
            "gpu": int(self.study.device != "cpu"),
            "mem_mb": lambda wildcards, attempt: attempt * megabytes(wildcards),
            "runtime": lambda wildcards, attempt: (
                attempt * (_START_MINUTES + gflop(wildcards) // _SLOW_CORE_GFLOPS // 60)
            ),
            "gflop": lambda wildcards: gflop(wildcards),
        }
