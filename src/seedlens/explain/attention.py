"""Read the attention weights of a forward pass."""

from collections.abc import Sequence

import torch
from torch import Tensor

from seedlens.models.batch import Batch
from seedlens.models.encoder import Encoder, Trace


def attention_by_run(encoder: Encoder, batch: Batch) -> tuple[Tensor, list[tuple[Tensor, ...]]]:
    """The logits and, for each run, every layer's weights, of shape (texts, heads, queries, keys).

    The last layer's only query is the first token.
    """
    trace = Trace()
    logits = encoder.classify(encoder.embed(batch), batch, trace=trace)
    return logits, list(zip(*(layer.attention for layer in trace.layers), strict=True))


def first_token_attention(layers: Sequence[Tensor]) -> Tensor:
    """Where one run's first tokens look, as a mean over heads, of shape (texts, layers, tokens)."""
    return torch.stack([weights[:, :, 0] for weights in layers], dim=1).mean(2)


def plain_attention(encoder: Encoder, batch: Batch, targets: Tensor | None) -> tuple[Tensor, list[Tensor]]:
    """The logits, and the first token's attention to each token, as a mean over layers. It ignores the class."""
    logits, runs = attention_by_run(encoder, batch)
    return logits, [*first_token_attention(layers).mean(1) for layers in runs]
