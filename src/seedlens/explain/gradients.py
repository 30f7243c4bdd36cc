"""The gradient of what is explained, at the tokens' vectors: the plain one, or that of AttnLRP's or CP-LRP's rules."""

from collections.abc import Sequence
from contextlib import nullcontext
from typing import NamedTuple

import torch
from torch import Tensor

from seedlens.explain.batches import BatchMethod, Explained, LogitWeights, Setup
from seedlens.explain.linearised import rules_on
from seedlens.explain.recording import Recording
from seedlens.explain.registry import Backward, Score
from seedlens.models.batch import Batch
from seedlens.models.network import Network


class Reading(NamedTuple):
    """One way to get a map from a forward pass."""

    backward: Backward
    score: Score
    toward: LogitWeights


class Gradients:
    """Explains one model's batches in several ways, with one forward pass. A text's maps are (ways, tokens)."""

    def __init__(self, network: Network, readings: Sequence[Reading]) -> None:
        self._network = network.requires_grad_(False)
        self._readings = readings
        is_plain = [reading.backward is Backward.PLAIN for reading in readings]
        self._recording = None if all(is_plain) else Recording(network, keeps_plain=any(is_plain))

    def __call__(self, batch: Batch, targets: Tensor | None) -> Explained:
        vectors = self._network.tokens(batch.ids).detach().requires_grad_()
        with torch.enable_grad(), self._recording.under_way() if self._recording else nullcontext():
            logits = self._network(batch, vectors)
        maps: list[Tensor] = []
        for reading in self._readings:
            is_plain = reading.backward is Backward.PLAIN
            if self._recording:
                self._recording.is_plain = is_plain
            weights = reading.toward(logits.detach(), targets)
            with nullcontext() if is_plain else rules_on(logits, reading.backward, self._network.architecture.family):
                is_last = len(maps) == len(self._readings) - 1
                (gradient,) = torch.autograd.grad(logits, vectors, weights, retain_graph=not is_last)
            maps.append(reading.score(gradient, vectors.detach()))
        return logits.detach(), [of_text.T for of_text in batch.by_text(torch.stack(maps, dim=1))]


def one_reading(network: Network, reading: Reading) -> BatchMethod:
    """Explains one model's batches in one way."""
    gradients = Gradients(network, [reading])

    def explain(batch: Batch, targets: Tensor | None) -> Explained:
        logits, maps = gradients(batch, targets)
        return logits, [only for (only,) in maps]

    return explain


@torch.enable_grad()
def input_gradient(setup: Setup, batch: Batch, vectors: Tensor, targets: Tensor | None) -> tuple[Tensor, Tensor]:
    """The logits when the batch's tokens are `vectors`, of shape (rows, width), and the plain gradient there."""
    vectors = vectors.detach().requires_grad_()
    logits = setup.network(batch, vectors)
    (gradient,) = torch.autograd.grad(logits, vectors, setup.toward(logits.detach(), targets))
    return logits, gradient
