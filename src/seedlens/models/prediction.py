"""Logits for many texts."""

from collections.abc import Sequence

import torch
from torch import Tensor

from seedlens.models.batch import TokenIds, by_length
from seedlens.models.encoder import Encoder


@torch.no_grad()
def predict(encoder: Encoder, texts: Sequence[TokenIds]) -> Tensor:
    """Logits of shape (texts, classes), on the CPU."""
    logits = encoder.classifier.bias.new_empty(len(texts), encoder.classes)
    for indices, batch in by_length(texts, encoder.device):
        logits[indices] = encoder(batch)
    return logits.cpu()
