"""Fine-tuning, with one random stream for each source of randomness."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, Self

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from seedlens.errors import InputError
from seedlens.models.architecture import Architecture
from seedlens.models.batch import TokenIds, in_order
from seedlens.models.device import has_bfloat16
from seedlens.models.embedding import CutEmbedding
from seedlens.models.encoder import Encoder
from seedlens.training.dropout import Dropout
from seedlens.training.head import fit_head
from seedlens.training.optimizer import ClippedAdamW
from seedlens.training.recipe import Recipe


class Streams(NamedTuple):
    head: np.random.SeedSequence
    order: np.random.SeedSequence
    dropout: np.random.SeedSequence

    @classmethod
    def from_seed(cls, seed: int, **held: int) -> Self:
        """A stream named in `held` is that of another seed."""
        return cls(*(np.random.SeedSequence(held.get(name, seed)).spawn(3)[i] for i, name in enumerate(cls._fields)))


def with_new_head(
    architecture: Architecture, body: Mapping[str, Tensor], classes: int, stream: np.random.SeedSequence
) -> Encoder:
    """An encoder holding `body`, and what that lacks drawn as transformers draws it."""
    encoder = Encoder(architecture, classes)
    random = np.random.default_rng(stream)
    # The token table is only read, so it can stay mapped from its file.
    weights = {name: value if name == "tokens.weight" else value.clone() for name, value in body.items()}
    for name, layer in (("classifier", encoder.classifier), ("pool", encoder.pool)):
        if f"{name}.weight" not in weights:
            weights[f"{name}.weight"] = torch.tensor(
                random.normal(0, architecture.init_std, layer.weight.shape)
            ).float()
            weights[f"{name}.bias"] = torch.zeros_like(layer.bias)
    encoder.load_state_dict(weights, assign=True)
    return encoder


def fine_tune(
    encoder: Encoder, texts: Sequence[TokenIds], labels: Sequence[int], recipe: Recipe, streams: Streams
) -> Iterator[float]:
    """Train `encoder` in place, yielding the mean loss after each epoch."""
    device = encoder.device
    in_bfloat16 = recipe.precision == "bfloat16"
    if in_bfloat16 and not has_bfloat16(device):
        raise InputError(f"training.precision is bfloat16, which this {device.type} device lacks. Use float32.")
    seen = torch.as_tensor(np.unique(np.concatenate(texts)), dtype=torch.long, device=device)
    table = encoder.tokens = CutEmbedding(encoder.tokens.get_parameter("weight").detach(), seen)
    targets = torch.tensor(labels, device=device)
    if recipe.head_first:
        fit_head(encoder, texts, targets)
    # Embeddings lie below every layer, so freezing any layer freezes them.
    upper = [*encoder.layers[recipe.frozen_layers :], encoder.pool, encoder.classifier]
    trained = torch.nn.ModuleList(upper) if recipe.frozen_layers else encoder
    encoder.requires_grad_(False)
    optimizer = ClippedAdamW(trained.requires_grad_().parameters(), recipe.weight_decay, recipe.max_grad_norm)
    drop = Dropout(recipe.dropout, streams.dropout, device)
    order = np.random.default_rng(streams.order)
    steps = math.ceil(len(texts) / recipe.batch_size)
    rates = iter(np.linspace(recipe.learning_rate, 0, steps * recipe.epochs, endpoint=False).tolist())

    for _ in range(recipe.epochs):
        shuffled = order.permutation(len(texts)).tolist()
        total_loss = torch.zeros((), device=device)
        for start in range(0, len(texts), recipe.batch_size):
            chosen = shuffled[start : start + recipe.batch_size]
            # Gradients add up over parts, so that memory does not grow with the batch size.
            for part, batch in in_order(texts, chosen, device):
                with torch.autocast(device.type, torch.bfloat16, enabled=in_bfloat16):
                    loss = cross_entropy(encoder(batch, drop), targets[part], reduction="sum") / len(chosen)
                loss.backward()
                total_loss += loss.detach()
            rate = next(rates)
            optimizer.step(rate)
            if not recipe.frozen_layers:
                table.decay *= 1 - rate * recipe.weight_decay
        yield total_loss.item() / steps
