"""The gradient of a class's logit at the tokens' vectors."""

import torch
from torch import Tensor

from seedlens.explain.batches import one_hot
from seedlens.models.batch import Batch
from seedlens.models.encoder import Encoder


@torch.enable_grad()
def input_gradient(encoder: Encoder, batch: Batch, vectors: Tensor, targets: Tensor | None) -> tuple[Tensor, Tensor]:
    """The logits when the batch's tokens are `vectors`, of shape (tokens, width), and the gradient there."""
    vectors = vectors.detach().requires_grad_()
    logits = encoder.classify(encoder.embed(batch, vectors), batch)
    (gradient,) = torch.autograd.grad(logits, vectors, one_hot(logits, targets))
    return logits, gradient
