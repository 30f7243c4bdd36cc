"""What one forward pass holds that hints at a decision's complexity."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import torch
from torch import Tensor

from seedlens.explain.attention import first_token_attention
from seedlens.explain.batches import Explained, apply
from seedlens.models.batch import Batch, TokenIds
from seedlens.models.encoder import Encoder, LayerTrace, Trace
from seedlens.stats.arrays import Floats

MARGIN = 0  # the column of the signal that is the lead of the top logit over the next
_CLASSES_TOLD_APART = 20


def signals(encoder: Encoder, texts: Sequence[TokenIds]) -> tuple[Floats, Floats]:
    """The logits, and a row of signals for each of one or more texts."""
    found = apply(partial(_inner_signals, encoder), texts, None, encoder.device)
    inner = np.stack([of_text.relevance for of_text in found]).astype(np.float64)
    logits = np.stack([of_text.logits for of_text in found]).astype(np.float64)
    classes = logits.shape[1]
    margin = np.diff(np.sort(logits, axis=1)[:, -2:])
    chosen = np.eye(classes, min(classes, _CLASSES_TOLD_APART))[logits.argmax(axis=1)]
    lengths = np.log([[len(text)] for text in texts])
    return logits, np.hstack([margin, chosen, chosen * margin, lengths, inner])


class _FirstTokens(Trace):
    """Keeps only what concerns each text's first token. Holding a whole trace would slow the pass."""

    def __init__(self, batch: Batch) -> None:
        super().__init__()
        self._first_rows = batch.first_rows
        self.attention: list[list[Tensor]] = []
        self.states: list[Tensor] = []

    def add(self, layer: LayerTrace) -> None:
        self.attention.append([run[:, :, :1].clone() for run in layer.attention])
        self.states.append(layer.qkv.x[self._first_rows])


def _inner_signals(encoder: Encoder, batch: Batch, targets: Tensor | None) -> Explained:
    """In each layer: how the first token's attention is concentrated, and how far its state leans to the decision."""
    trace = _FirstTokens(batch)
    logits = encoder.classify(encoder.embed(batch), batch, trace=trace)
    concentrations = []
    for layers in zip(*trace.attention, strict=True):
        # The framing tokens soak up attention that goes to no word.
        looks = first_token_attention(layers)
        looks[..., [0, -1]] = 1e-12
        shares = looks / looks.sum(-1, keepdim=True)
        concentrations.append(torch.cat([shares.amax(-1), torch.special.entr(shares).sum(-1)], dim=-1))
    # What enters layer 0 is the same for every text.
    states = torch.stack(trace.states[1:] or trace.states, dim=1)
    first, second = logits.topk(2).indices.T
    direction = (encoder.classifier.weight[first] - encoder.classifier.weight[second]) @ encoder.pool.weight
    leanings = (states @ direction[..., None])[..., 0]
    return logits, list(torch.cat([torch.cat(concentrations), leanings], dim=-1))
