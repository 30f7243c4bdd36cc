"""What the target logit loses when one token is masked."""

from collections.abc import Sequence

import torch
from torch import Tensor

from seedlens.explain.batches import per_text
from seedlens.models.batch import Batch
from seedlens.models.encoder import Encoder
from seedlens.models.prediction import predict


def all_masked(ids: Tensor, mask_id: int) -> Tensor:
    """The first and last tokens frame the text, and stay."""
    masked = ids.clone()
    masked[1:-1] = mask_id
    return masked


def occlusion(encoder: Encoder, mask_id: int, batch: Batch, targets: Tensor | None) -> tuple[Tensor, Sequence[Tensor]]:
    logits, relevances = encoder(batch).cpu(), []
    classes = (logits.argmax(-1) if targets is None else targets).tolist()
    for ids, whole, target in zip(per_text(batch, batch.ids.cpu()), logits, classes, strict=True):
        copies = ids.repeat(len(ids), 1).diagonal_scatter(all_masked(ids, mask_id))[1:-1]
        relevances.append(torch.zeros(len(ids), dtype=logits.dtype))
        relevances[-1][1:-1] = whole[target] - predict(encoder, copies.tolist())[:, target]
    return logits, relevances
