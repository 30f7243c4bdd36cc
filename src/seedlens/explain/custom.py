"""Methods that users write, as a function of one text."""

from collections.abc import Callable
from functools import partial
from runpy import run_path
from typing import Any

import torch
from torch import Tensor, nn

from seedlens.errors import InputError
from seedlens.explain.batches import Explained, Setup, per_text, target_classes
from seedlens.explain.registry import builtin_methods
from seedlens.models.batch import Batch
from seedlens.models.encoder import Encoder


class VectorModel(nn.Module):
    """A classifier as a differentiable function of token vectors, which is how captum takes one."""

    def __init__(self, encoder: Encoder, mask_id: int | None) -> None:
        super().__init__()
        self._encoder = encoder
        self.mask_id = mask_id

    def embed(self, ids: Tensor) -> Tensor:
        """From ids of any shape to their vectors."""
        return self._encoder.tokens(ids.flatten()).unflatten(0, ids.shape)

    def forward(self, vectors: Tensor) -> Tensor:
        """From (texts, tokens, width) to logits of shape (texts, classes)."""
        batch = Batch([[0] * vectors.shape[1]] * len(vectors), self._encoder.device)
        return self._encoder.classify(self._encoder.embed(batch, vectors.flatten(0, 1)), batch)


type UserMethod = Callable[[VectorModel, Tensor, int], Any]

REGISTERED: dict[str, UserMethod] = {}


def register_method(name: str, function: UserMethod) -> None:
    """Add a method that every explainer in this process offers under `name`.

    `function(model, ids, target)` gets one text's ids, of shape (1, tokens), and gives a score for each token.
    """
    if name in builtin_methods():
        raise InputError(f"{name!r} is a built-in method. Give yours another name.")
    REGISTERED[name] = function


def register_file(name: str, path: str) -> None:
    """Run a Python file, and register its function `explain` under `name`."""
    register_method(name, run_path(path)["explain"])


def run_registered(name: str, setup: Setup, batch: Batch, targets: Tensor | None) -> Explained:
    """Explain a batch by calling a user's method on each of its texts."""
    explain = partial(REGISTERED[name], VectorModel(setup.encoder, setup.mask_id))
    logits = setup.encoder(batch)
    relevances = []
    for ids, target in zip(per_text(batch, batch.ids), target_classes(logits, targets), strict=True):
        with torch.enable_grad():
            scores = torch.as_tensor(explain(ids[None].clone(), int(target))).detach()
        if scores.numel() != len(ids):
            raise InputError(
                f"The method {name!r} gave an array of shape {tuple(scores.shape)} for {len(ids)} tokens. "
                "Return one score for each token."
            )
        relevances.append(scores.flatten().to(logits.dtype))
    return logits, relevances
