"""The memory, disk and arithmetic that a model's jobs need."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from seedlens.explain.registry import builtin_methods
from seedlens.models.architecture import Architecture

_PROCESS_MB = 1000
_BATCH_TOKENS = 1024
_OWN_METHOD_PASSES = 70  # unknown, and so taken to be as costly as integrated gradients
_TRAINING_PASSES = 3.2
_LORA_PASSES = 2.5  # no gradient is made for the pretrained weights
_STEP_TOKENS = 170  # AdamW's step goes through all the weights, which takes as long as a pass over this many


def method_passes(name: str, tokens: int) -> float:
    """The arithmetic of explaining a text, in forward passes."""
    method = builtin_methods().get(name)
    return method.passes(tokens) if method else _OWN_METHOD_PASSES


def passes_together(methods: Sequence[str]) -> float:
    """For methods that share their forward pass."""
    return 1 + sum(method_passes(name, tokens=1) - 1 for name in methods)


@dataclass(frozen=True)
class Costs:
    """Sizes default to those of a base model, for a checkpoint that has not been downloaded yet."""

    longest_tokens: int
    mean_tokens: int
    layers: int = 12
    width: int = 768
    heads: int = 12
    vocabulary: int = 50_000
    inner_width: int = 3072

    @classmethod
    def of(cls, sizes: Architecture | None, longest_tokens: int, mean_tokens: int) -> Costs:
        if sizes is None:
            return cls(longest_tokens, mean_tokens)
        return cls(
            longest_tokens, mean_tokens, sizes.layers, sizes.width, sizes.heads, sizes.vocabulary, sizes.inner_width
        )

    @property
    def _weights(self) -> int:
        # A feed-forward layer that is under four times as wide is as a rule a gated one, with a third matrix.
        matrices = 2 if self.inner_width >= 4 * self.width else 3
        return self.layers * self.width * (4 * self.width + matrices * self.inner_width)

    def _memory_mb(self, weight_copies: int) -> int:
        per_token = self.layers * (24 * self.width + 4 * self.heads * self.longest_tokens)
        held = weight_copies * self._weights + self.vocabulary * self.width
        return _PROCESS_MB + math.ceil(4 * (held + _BATCH_TOKENS * per_token) / 1e6)

    def training_mb(self) -> int:
        return self._memory_mb(7)

    def inference_mb(self) -> int:
        return self._memory_mb(3)

    def epoch_tokens(self, texts: int, batch_size: int, with_lora: bool) -> float:
        """How many tokens' forward passes an epoch's time would pay for."""
        if with_lora:
            return _LORA_PASSES * texts * self.mean_tokens
        return texts * (_TRAINING_PASSES * self.mean_tokens + _STEP_TOKENS / batch_size)

    def gflop(self, tokens: float) -> int:
        """Of forward passes over this many tokens."""
        return math.ceil(2 * (self._weights + 2 * self.layers * self.width * self.mean_tokens) * tokens / 1e9)

    def base_bytes(self) -> int:
        return 4 * (self._weights + self.vocabulary * self.width)

    def seed_bytes(self, training_texts: int) -> int:
        """A seed stores only the tokens that it saw, whose number grows as the root of the corpus (Heaps's law)."""
        rows = min(self.vocabulary, round(30 * math.sqrt(training_texts * self.mean_tokens)))
        return 4 * (self._weights + rows * self.width)
