"""Patterns: the words that attend to each other in ways that the loss is sensitive to."""

from itertools import cycle
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from seedlens.explain.batches import Explained, one_hot
from seedlens.explain.words import Spans
from seedlens.models.batch import Batch
from seedlens.models.encoder import Encoder, Trace
from seedlens.stats.arrays import Floats

PATTERNS = 5


def against_rivals(logits: Tensor, targets: Tensor | None) -> Tensor:
    """Minus the cross-entropy's gradient at the logits, divided by `1 - p`, so that it cannot underflow."""
    chosen = one_hot(logits, targets)
    return chosen - logits.masked_fill(chosen.bool(), -torch.inf).softmax(-1)


def weighted_attention(encoder: Encoder, batch: Batch, targets: Tensor | None) -> Explained:
    """For each text, the (tokens, tokens) sum over layers and heads of `A ⊙ |∂L/∂A|`, up to a factor."""
    trace = Trace()
    with torch.enable_grad():
        logits = encoder.classify(encoder.embed(batch).requires_grad_(), batch, trace=trace)
    attention = [*layer.attention for layer in trace.layers]
    gradients = torch.autograd.grad(logits, attention, against_rivals(logits.detach(), targets))
    sums = [logits.new_zeros(texts, length, length) for texts, length in batch.runs]
    for weights, gradient, of_run in zip(attention, gradients, cycle(sums)):
        queries = weights.shape[2]
        of_run[:, :queries] += (weights * gradient.abs()).sum(1)
    return logits, [*of_run for of_run in sums]


def patterns(weighted: NDArray[Any], pieces: Spans, words: Spans) -> Floats:
    """The patterns of a text's most important words, from its `weighted_attention`.

    The shape is (up to `PATTERNS`, words), from the most important word's pattern down.
    """
    overlaps = np.maximum(words[:, :1], pieces[:, 0]) < np.minimum(words[:, 1:], pieces[:, 1])
    by_word = weighted.astype(np.float64) @ overlaps.T  # (tokens, words)
    importance = _over_largest(by_word[0])
    chosen = np.argsort(-importance, kind="stable")[:PATTERNS]
    rows = overlaps[chosen] @ by_word  # dividing by a row's largest makes the sum over its pieces their mean
    rows[np.arange(len(chosen)), chosen] = rows.max(axis=1, initial=0)
    return _over_largest(rows) * importance[chosen, None]


def _over_largest(values: Floats) -> Floats:
    largest = values.max(axis=-1, keepdims=True, initial=0)
    return values / np.where(largest > 0, largest, 1)
