"""Occlusion, one token at a time."""

from functools import partial

lazy import torch
lazy from torch import Tensor

from seedlens.explain.registry import Method
lazy from seedlens.explain.batches import Explained, Setup, per_text, target_classes
lazy from seedlens.models.batch import Batch
lazy from seedlens.models.prediction import predict


def occlusion(setup: Setup, batch: Batch, targets: Tensor | None) -> Explained:
    """What the target logit loses when each token is masked. The two that frame the text get 0."""
    logits = setup.encoder(batch).cpu()
    classes = target_classes(logits, targets).tolist()
    relevances = []
    for ids, unmasked, target in zip(per_text(batch, batch.ids.cpu()), logits, classes, strict=True):
        copies = ids.repeat(len(ids), 1).diagonal_scatter(setup.all_masked(ids))  # copy i has token i masked
        masked = predict(setup.encoder, copies[1:-1].tolist())
        relevance = torch.zeros(len(ids), dtype=logits.dtype)
        relevance[1:-1] = unmasked[target] - masked[:, target]
        relevances.append(relevance)
    return logits, relevances


METHOD = Method(
    name="occlusion",
    prepare=lambda setup: partial(occlusion, setup),
    passes=lambda tokens: tokens,
    signed=True,
    needs_mask_token=True,
)
