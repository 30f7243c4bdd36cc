"""Methods that multiply the target logit's gradient by the tokens' vectors."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from seedlens.explain.batches import one_hot, per_text
from seedlens.explain.occlusion import all_masked
from seedlens.models.batch import Batch, by_length
from seedlens.models.encoder import Encoder

STEPS = 32


@torch.enable_grad()
def _gradient(encoder: Encoder, batch: Batch, vectors: Tensor, targets: Tensor | None) -> tuple[Tensor, Tensor]:
    vectors = vectors.detach().requires_grad_()
    logits = encoder.classify(encoder.embed(batch, vectors), batch)
    return logits, torch.autograd.grad(logits, vectors, one_hot(logits, targets))[0]


def gradient_x_input(encoder: Encoder, batch: Batch, targets: Tensor | None) -> tuple[Tensor, Sequence[Tensor]]:
    vectors = encoder.tokens(batch.ids)
    logits, gradient = _gradient(encoder, batch, vectors, targets)
    return logits, per_text(batch, (gradient * vectors).sum(-1))


def integrated_gradients(
    encoder: Encoder, mask_id: int, batch: Batch, targets: Tensor | None
) -> tuple[Tensor, Sequence[Tensor]]:
    """Sundararajan et al. (2017), from the masked text, by Gauss-Legendre quadrature."""
    logits, relevances = encoder(batch), []
    nodes, weights = (logits.new_tensor(values) / 2 for values in np.polynomial.legendre.leggauss(STEPS))
    for ids, target in zip(per_text(batch, batch.ids), logits.argmax(-1) if targets is None else targets, strict=True):
        start = encoder.tokens(all_masked(ids, mask_id))
        path, mean_gradient = encoder.tokens(ids) - start, torch.zeros_like(start)
        for steps, copies in by_length([ids.tolist()] * STEPS, encoder.device):
            vectors = start + (nodes[steps, None, None] + 0.5) * path
            gradient = _gradient(encoder, copies, vectors.flatten(0, 1), target.expand(len(steps)))[1]
            mean_gradient += torch.tensordot(weights[steps], gradient.view_as(vectors), 1)
        relevances.append((mean_gradient * path).sum(-1))
    return logits, relevances
