"""Attention rollout (Abnar and Zuidema, 2020). It reads attention alone, and so explains no class in particular."""

from functools import partial

lazy import torch
lazy from torch import Tensor

from seedlens.explain.registry import Method
lazy from seedlens.explain.attention import attention_by_run
lazy from seedlens.explain.batches import Explained, Setup
lazy from seedlens.models.batch import Batch


def rollout(setup: Setup, batch: Batch, targets: Tensor | None) -> Explained:
    """The first token's row of the product over layers of `(mean attention + I) / 2`."""
    logits, runs = attention_by_run(setup.encoder, batch)
    relevances: list[Tensor] = []
    for layers in runs:
        row = torch.zeros_like(layers[0][:, 0, :1])  # (texts, 1, tokens)
        row[..., 0] = 1
        for weights in reversed(layers):
            queries = weights.shape[2]
            row = (row + row[..., :queries] @ weights.mean(1)) / 2
        relevances.extend(row[:, 0])
    return logits, relevances


METHOD = Method(
    name="rollout",
    prepare=lambda setup: partial(rollout, setup),
    passes=lambda tokens: 1,
    signed=False,
)
