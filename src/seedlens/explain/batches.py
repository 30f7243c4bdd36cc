"""Run a method over many texts, in batches that fit in memory and at full precision."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from seedlens.models.batch import Batch, TokenIds, by_length
from seedlens.models.encoder import Encoder
from seedlens.models.torch_internals import is_out_of_memory

# The logits, of shape (texts, classes), and each text's relevance, usually of shape (tokens,).
type Explained = tuple[Tensor, Sequence[Tensor]]
# Explains a batch, for each text's target class or, given None, its predicted one.
type BatchMethod = Callable[[Batch, Tensor | None], Explained]


class Setup(NamedTuple):
    """The model that a method is to explain, and the settings that it may use."""

    encoder: Encoder
    mask_id: int | None
    start_layer: int

    def all_masked(self, ids: Tensor) -> Tensor:
        """One text's ids with every token masked, but for the first and last, which frame it."""
        assert self.mask_id is not None, "the method must declare needs_mask_token"
        masked = ids.clone()
        masked[1:-1] = self.mask_id
        return masked


class TokenMap(NamedTuple):
    """One text's relevance, and the logits that it explains."""

    relevance: NDArray[np.floating[Any]]
    logits: NDArray[np.floating[Any]]


def per_text(batch: Batch, per_token: Tensor) -> tuple[Tensor, ...]:
    """Split the values of a batch's tokens into those of each text."""
    return per_token.split([length for texts, length in batch.runs for _ in range(texts)])


def target_classes(logits: Tensor, targets: Tensor | None) -> Tensor:
    """The class to explain for each text: its target, or else the predicted one."""
    return logits.argmax(-1) if targets is None else targets


def one_hot(logits: Tensor, targets: Tensor | None) -> Tensor:
    """Weights, shaped like the logits, that pick out the class to explain."""
    return torch.nn.functional.one_hot(target_classes(logits, targets), logits.shape[-1]).to(logits.dtype)


@torch.inference_mode(False)
def apply(
    method: BatchMethod, texts: Sequence[TokenIds], targets: Sequence[int] | None, device: torch.device
) -> list[TokenMap]:
    """Each text's map, in the order given. Gradients are off unless the method turns them on."""
    maps: dict[int, TokenMap] = {}

    def attempt(indices: list[int], batch: Batch) -> None:
        wanted = None if targets is None else torch.tensor([int(targets[i]) for i in indices], device=device)
        try:
            logits, relevances = method(batch, wanted)
        except RuntimeError as error:
            if len(indices) == 1 or not is_out_of_memory(error):
                raise
        else:
            for index, relevance, of_text in zip(indices, relevances, logits.detach().cpu(), strict=True):
                # Copied out of torch's memory: small tensors that outlive a batch keep its large blocks from reuse.
                maps[index] = TokenMap(relevance.cpu().numpy().copy(), of_text.numpy().copy())
            return
        # Outside the handler, whose traceback holds the failed batch's tensors.
        middle = len(indices) // 2
        for half in (indices[:middle], indices[middle:]):
            attempt(half, Batch([texts[i] for i in half], device))

    with full_precision(device), torch.no_grad():
        for indices, batch in by_length(texts, device):
            attempt(indices, batch)
    return [maps[index] for index in range(len(texts))]


@contextmanager
def full_precision(device: torch.device) -> Iterator[None]:
    """Turn off the caller's autocast and TF32, which would ruin LRP's divisions by values near zero."""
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
