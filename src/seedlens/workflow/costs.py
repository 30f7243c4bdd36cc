"""Generous estimates of the memory and time that a job needs, for schedulers."""

import math
from dataclasses import dataclass

from seedlens.encoder.architecture import Architecture

_PROCESS_MB = 1000
_SLOW_CORE_FLOPS = 2e10
_START_MINUTES = 10
_INFERENCE_BATCH_TOKENS = 1024
EPOCH_PASSES = 4


def method_passes(method: str, tokens: int) -> int:
    """The arithmetic of explaining a text, in forward passes. A user's own method is taken to be a costly one."""
    return {"rollout": 1, "gradient-x-input": 2, "attnlrp": 3, "lrp": 4, "lrp-broadcast": 5, "occlusion": tokens}.get(
        method, 70
    )


@dataclass(frozen=True)
class Costs:
    """Sizes default to those of a base model, for a checkpoint that has not been downloaded yet."""

    tokens_per_text: int
    layers: int = 12
    width: int = 768
    heads: int = 12

    @classmethod
    def of(cls, architecture: Architecture | None, tokens_per_text: int) -> "Costs":
        if architecture is None:
            return cls(tokens_per_text)
        return cls(tokens_per_text, architecture.layers, architecture.width, architecture.heads)

    @property
    def _weights(self) -> int:
        return 12 * self.layers * self.width**2

    def _memory_mb(self, weight_copies: int, tokens: int) -> int:
        per_token = self.layers * (24 * self.width + 4 * self.heads * self.tokens_per_text)
        return _PROCESS_MB + math.ceil(4 * (weight_copies * self._weights + tokens * per_token) / 1e6)

    def training_mb(self, batch_size: int) -> int:
        return self._memory_mb(7, batch_size * self.tokens_per_text)

    def inference_mb(self) -> int:
        return self._memory_mb(3, _INFERENCE_BATCH_TOKENS)

    def flops(self, tokens: float) -> float:
        """Of forward passes over this many tokens."""
        return 2 * self._weights * tokens

    def minutes(self, tokens: float) -> int:
        return _START_MINUTES + math.ceil(self.flops(tokens) / _SLOW_CORE_FLOPS / 60)
