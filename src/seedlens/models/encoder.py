"""One post-norm transformer classifier over packed batches, for training, prediction and LRP."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from seedlens.models.architecture import Architecture
from seedlens.models.batch import Batch
from seedlens.models.linear import Linear

Elementwise = Callable[[Tensor], Tensor]

_ACTIVATIONS: dict[str, Elementwise] = {
    "gelu": functional.gelu,
    "gelu_new": partial(functional.gelu, approximate="tanh"),
    "relu": functional.relu,
}


def no_dropout(x: Tensor) -> Tensor:
    return x


class Step(NamedTuple):
    """A linear layer, with what went in and what came out."""

    layer: Linear
    x: Tensor
    y: Tensor


def _step(layer: Linear, x: Tensor) -> Step:
    return Step(layer, x, layer(x))


class LayerTrace(NamedTuple):
    qkv: Step
    attention: list[Tensor]  # for each run of the batch: (texts, heads, queries, keys)
    merge: Step
    up: Step
    down: Step


class Trace:
    """What a forward pass computed, for the methods that walk back through it."""

    def __init__(self) -> None:
        self.layers: list[LayerTrace] = []
        self.head: list[Step] = []

    def add(self, layer: LayerTrace) -> None:
        self.layers.append(layer)


def split_heads(run: Tensor, heads: int) -> Tensor:
    """(texts, tokens, heads × size) as a view of shape (texts, heads, tokens, size)."""
    return run.unflatten(-1, (heads, -1)).transpose(1, 2)


def split_qkv(run: Tensor, heads: int) -> tuple[Tensor, ...]:
    """Views of the queries, keys and values, each as from `split_heads`."""
    return split_heads(run, 3 * heads).chunk(3, dim=1)


class Layer(nn.Module):
    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        width = architecture.width
        self.heads = architecture.heads
        self.activation = _ACTIVATIONS[architecture.activation]
        self.qkv = Linear(width, 3 * width)
        self.merge = Linear(width, width)
        self.attention_norm = nn.LayerNorm(width, architecture.norm_eps)
        self.up = Linear(width, architecture.inner_width)
        self.down = Linear(architecture.inner_width, width)
        self.output_norm = nn.LayerNorm(width, architecture.norm_eps)
        # DistilBERT alone has no dropout between attention and its residual.
        self.drops_attended = architecture.family != "distilbert"

    def forward(self, x: Tensor, batch: Batch, drop: Elementwise, first_only: bool, trace: Trace | None) -> Tensor:
        qkv = _step(self.qkv, x)
        attention = []
        contexts = []
        for run in batch.by_run(qkv.y):
            q, k, v = split_qkv(run, self.heads)
            q = q[:, :, :1] if first_only else q
            weights = (q * q.shape[-1] ** -0.5 @ k.mT).softmax(-1)
            contexts.append((drop(weights) @ v).transpose(1, 2).reshape(-1, x.shape[-1]))
            if trace:
                attention.append(weights)
        merge = _step(self.merge, torch.cat(contexts))
        x = x[batch.first_rows] if first_only else x
        x = self.attention_norm(x + (drop(merge.y) if self.drops_attended else merge.y))
        up = _step(self.up, x)
        down = _step(self.down, self.activation(up.y))
        if trace:
            trace.add(LayerTrace(qkv, attention, merge, up, down))
        return self.output_norm(x + drop(down.y))


def _table(rows: int, width: int) -> nn.Embedding:
    return nn.Embedding.from_pretrained(torch.empty(rows, width), freeze=False)


class Encoder(nn.Module):
    def __init__(self, architecture: Architecture, classes: int) -> None:
        super().__init__()
        width = architecture.width
        self.architecture = architecture
        self.tokens: nn.Module = _table(architecture.vocabulary, width)
        self.positions = _table(architecture.positions, width)
        self.token_types = _table(architecture.token_types, width) if architecture.token_types else None
        self.embedding_norm = nn.LayerNorm(width, architecture.norm_eps)
        self.layers = nn.ModuleList(Layer(architecture) for _ in range(architecture.layers))
        self.pool = Linear(width, width)
        self.pool_activation: Elementwise = torch.relu if architecture.family == "distilbert" else torch.tanh
        self.classifier = Linear(width, classes)

    @property
    def device(self) -> torch.device:
        return self.pool.weight.device

    @property
    def classes(self) -> int:
        return len(self.classifier.bias)

    def forward(self, batch: Batch, drop: Elementwise = no_dropout) -> Tensor:
        """Logits of shape (texts, classes)."""
        return self.classify(self.embed(batch), batch, drop)

    def embed(self, batch: Batch, vectors: Tensor | None = None) -> Tensor:
        """`vectors` stand in for the tokens' rows of the table."""
        x = self.tokens(batch.ids) if vectors is None else vectors
        if self.token_types:
            x = x + self.token_types.weight[0]
        return self.embedding_norm(x + self.positions(batch.positions + self.architecture.first_position))

    def classify(
        self,
        embedded: Tensor,
        batch: Batch,
        drop: Elementwise = no_dropout,
        trace: Trace | None = None,
        whole_last_layer: bool = False,
    ) -> Tensor:
        """The head reads only each text's first token, so by default the last layer computes no other."""
        x = drop(embedded)
        for layer in self.layers:
            x = layer(x, batch, drop, layer is self.layers[-1] and not whole_last_layer, trace)
        x = x[batch.first_rows] if whole_last_layer else x
        pool = _step(self.pool, x if self.architecture.family in ("bert", "distilbert") else drop(x))
        classifier = _step(self.classifier, drop(self.pool_activation(pool.y)))
        if trace:
            trace.head += [pool, classifier]
        return classifier.y
