"""The memory, disk and arithmetic that a model's jobs need."""

import math
from dataclasses import dataclass

from seedlens.explain.registry import builtin_methods
from seedlens.models.architecture import Architecture

_PROCESS_MB = 1000
_BATCH_TOKENS = 1024
_OWN_METHOD_PASSES = 70  # unknown, and so taken to be as costly as integrated gradients
EPOCH_PASSES = 4


def method_passes(name: str, tokens: int) -> float:
    """The arithmetic of explaining a text, in forward passes."""
    method = builtin_methods().get(name)
    return method.passes(tokens) if method else _OWN_METHOD_PASSES


@dataclass(frozen=True)
class Costs:
    """Sizes default to those of a base model, for a checkpoint that has not been downloaded yet."""

    longest_tokens: int
    mean_tokens: int
    layers: int = 12
    width: int = 768
    heads: int = 12
    vocabulary: int = 50_000

    @classmethod
    def of(cls, sizes: Architecture | None, longest_tokens: int, mean_tokens: int) -> Costs:
        if sizes is None:
            return cls(longest_tokens, mean_tokens)
        return cls(longest_tokens, mean_tokens, sizes.layers, sizes.width, sizes.heads, sizes.vocabulary)

    @property
    def _weights(self) -> int:
        return 12 * self.layers * self.width**2

    def _memory_mb(self, weight_copies: int) -> int:
        per_token = self.layers * (24 * self.width + 4 * self.heads * self.longest_tokens)
        held = weight_copies * self._weights + self.vocabulary * self.width
        return _PROCESS_MB + math.ceil(4 * (held + _BATCH_TOKENS * per_token) / 1e6)

    def training_mb(self) -> int:
        return self._memory_mb(7)

    def inference_mb(self) -> int:
        return self._memory_mb(3)

    def gflop(self, tokens: float) -> int:
        """Of forward passes over this many tokens."""
        return math.ceil(2 * (self._weights + 2 * self.layers * self.width * self.mean_tokens) * tokens / 1e9)

    def base_bytes(self) -> int:
        return 4 * (self._weights + self.vocabulary * self.width)

    def seed_bytes(self, training_texts: int) -> int:
        """A seed stores only the tokens that it saw, whose number grows as the root of the corpus (Heaps's law)."""
        rows = min(self.vocabulary, round(30 * math.sqrt(training_texts * self.mean_tokens)))
        return 4 * (self._weights + rows * self.width)
