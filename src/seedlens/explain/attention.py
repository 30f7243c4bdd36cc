"""Methods that read the attention weights alone, and so explain no class in particular."""

from collections.abc import Sequence

import torch
from torch import Tensor

from seedlens.models.batch import Batch
from seedlens.models.encoder import Encoder, Trace


def attention_by_run(trace: Trace) -> list[tuple[Tensor, ...]]:
    """For each run, every layer's weights. The last layer's have the first token's row alone."""
    return list(zip(*(layer.attention for layer in trace.layers), strict=True))


def first_token_attention(layers: Sequence[Tensor]) -> Tensor:
    """Shape (texts, layers, tokens): the mean over heads of where the first token looks."""
    return torch.stack([weights[:, :, 0] for weights in layers], dim=1).mean(2)


def plain_attention(encoder: Encoder, batch: Batch, targets: Tensor | None) -> tuple[Tensor, Sequence[Tensor]]:
    logits = encoder.classify(encoder.embed(batch), batch, trace=(trace := Trace()))
    return logits, [text for layers in attention_by_run(trace) for text in first_token_attention(layers).mean(1)]


def rollout(encoder: Encoder, batch: Batch, targets: Tensor | None) -> tuple[Tensor, Sequence[Tensor]]:
    """Abnar and Zuidema (2020): the first token's row of the product of `(mean attention + I) / 2` over layers."""
    logits, rows = encoder.classify(encoder.embed(batch), batch, trace=(trace := Trace())), list[Tensor]()
    for layers in attention_by_run(trace):
        row = torch.zeros_like(layers[0][:, 0, :1])
        row[..., 0] = 1
        for weights in reversed(layers):
            row = (row + row[..., : weights.shape[2]] @ weights.mean(1)) / 2
        rows += row[:, 0]
    return logits, rows
