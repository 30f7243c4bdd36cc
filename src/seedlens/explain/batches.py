"""Run a method over many texts, in batches that fit in memory and at full precision."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from seedlens.models.batch import Batch, TokenIds, by_length

# From a batch and its target classes (None for the predicted ones), the logits and a tensor for each text.
Method = Callable[[Batch, Tensor | None], tuple[Tensor, Sequence[Tensor]]]


class TokenMap(NamedTuple):
    relevance: NDArray[np.floating[Any]]
    logits: NDArray[np.floating[Any]]


def per_text(batch: Batch, per_token: Tensor) -> tuple[Tensor, ...]:
    return per_token.split([length for texts, length in batch.runs for _ in range(texts)])


def one_hot(logits: Tensor, targets: Tensor | None) -> Tensor:
    classes = logits.argmax(-1) if targets is None else targets
    return torch.nn.functional.one_hot(classes, logits.shape[-1]).to(logits.dtype)


@torch.inference_mode(False)
def apply(
    method: Method, texts: Sequence[TokenIds], targets: Sequence[int] | None, device: torch.device
) -> list[TokenMap]:
    maps: dict[int, TokenMap] = {}

    def attempt(indices: list[int], batch: Batch) -> None:
        wanted = None if targets is None else torch.tensor([int(targets[i]) for i in indices], device=device)
        try:
            logits, relevances = method(batch, wanted)
        except RuntimeError as error:
            # Only the GPU's allocator has an exception of its own.
            is_full = isinstance(error, torch.OutOfMemoryError) or "can't allocate memory" in str(error)
            if len(indices) == 1 or not is_full:
                raise
        else:
            for index, relevance, of_text in zip(indices, relevances, logits.detach().cpu(), strict=True):
                # Copied out of torch's memory: small tensors that outlive a batch keep its large blocks from reuse.
                maps[index] = TokenMap(relevance.cpu().numpy().copy(), of_text.numpy().copy())
            return
        # Outside the handler, whose traceback holds the failed batch's tensors.
        for half in (indices[: len(indices) // 2], indices[len(indices) // 2 :]):
            attempt(half, Batch([texts[i] for i in half], device))

    with full_precision(device), torch.no_grad():
        for indices, batch in by_length(texts, device):
            attempt(indices, batch)
    return [maps[index] for index in range(len(texts))]


@contextmanager
def full_precision(device: torch.device) -> Iterator[None]:
    """LRP divides by values near zero, so the caller's autocast and TF32 settings must not reach it."""
    backends = torch.backends.cuda.matmul, torch.backends.mkldnn.matmul  # type: ignore[attr-defined]
    before = [backend.fp32_precision for backend in backends]
    try:
        for backend in backends:
            backend.fp32_precision = "ieee"
        with torch.autocast(device.type, enabled=False):
            yield
    finally:
        for backend, precision in zip(backends, before, strict=True):
            backend.fp32_precision = precision
