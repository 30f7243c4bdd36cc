"""Models before any training: a pretrained base under a head drawn at random."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import numpy as np
import torch
from torch import nn

from seedlens.models.building import build_model
from seedlens.models.classifier import Classifier
from seedlens.models.layers import linear_layers
from seedlens.models.store import Base
from seedlens.training.streams import Streams


def with_new_head(
    base: Base, labels: Sequence[str], stream: np.random.SeedSequence, dropout: float | None = None
) -> tuple[Any, set[str]]:
    """A model that shares the base's memory, and the names of the weights that the base lacks."""
    model, missing = build_model(base.config, base.body, labels, dropout)
    random = np.random.default_rng(stream)
    for name, layer in reversed(linear_layers(model).items()):
        if f"{name}.weight" in missing:
            _draw(layer, base.architecture.init_std, random)
    return model, missing


def untrained(base: Base, like: Classifier, seed: int) -> Classifier:
    """The model from which that seed's training would start. It reads texts as `like` does, on the same device."""
    model, _ = with_new_head(base, like.labels, Streams.from_seed(seed).head)
    return replace(like, network=base.network(model).to(like.network.device), changes=None)


@contextmanager
def with_random_classes(classifier: Classifier, classes: int, seed: int) -> Iterator[Classifier]:
    """The classifier with a last linear layer of this many classes, drawn at random. Afterwards its own is put back."""
    network = classifier.network
    layer = network.last_layer
    trained = [parameter.data for parameter in layer.parameters()]
    # A stream that no training uses: a model's own would give back the head that it started from, and has hardly left.
    stream = np.random.SeedSequence(seed, spawn_key=[len(Streams._fields)])
    try:
        network.set_head([values.new_empty(classes, *values.shape[1:]) for values in trained])
        _draw(layer, network.architecture.init_std, np.random.default_rng(stream))
        yield replace(classifier, labels=list(map(str, range(classes))))
    finally:
        network.set_head(trained)


@torch.no_grad()
def _draw(layer: Any, deviation: float, random: np.random.Generator) -> None:
    """As transformers starts a linear layer."""
    layer.weight.copy_(torch.tensor(random.normal(0, deviation, layer.weight.shape)))
    if layer.bias is not None:
        nn.init.zeros_(layer.bias)
