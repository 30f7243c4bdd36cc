"""Transformer attribution (Chefer, Gur and Wolf, 2021): relevance, times gradient, rolled out through attention."""

from collections.abc import Iterator

import torch
from torch import Tensor

from seedlens.explain import rules
from seedlens.explain.batches import one_hot
from seedlens.models.batch import Batch
from seedlens.models.encoder import Encoder, LayerTrace, Step, Trace, split_heads, split_qkv
from seedlens.models.linear import Linear


class LRP:
    """With `broadcast`, the head's relevance reaches every token of the last layer, as in Bogaert et al.'s code."""

    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder
        self._heads = encoder.architecture.heads
        self._magnitudes = {layer: layer.weight.abs() for layer in encoder.modules() if isinstance(layer, Linear)}

    @torch.no_grad()
    def __call__(
        self, batch: Batch, targets: Tensor | None, start_layer: int, broadcast: bool
    ) -> tuple[Tensor, list[Tensor]]:
        """The logits, and each text's relevance per token."""
        trace = Trace()
        with torch.enable_grad():
            embedded = self._encoder.embed(batch).requires_grad_()
            logits = self._encoder.classify(embedded, batch, trace=trace, whole_last_layer=broadcast)
        relevance, layers = one_hot(logits, targets), trace.layers[start_layer:]
        gradients = list(torch.autograd.grad(logits, [run for layer in layers for run in layer.attention], relevance))
        for step in reversed(trace.head):
            relevance = self._linear(relevance, step)
        return logits, self._roll_out(self._attention_relevance(relevance, layers, batch), gradients)

    def _linear(self, relevance: Tensor, step: Step) -> Tensor:
        return rules.linear(relevance, step, self._magnitudes[step.layer])

    def _attention_relevance(self, relevance: Tensor, layers: list[LayerTrace], batch: Batch) -> Iterator[list[Tensor]]:
        """From the last layer down, the relevance of each run's attention weights."""
        total: Tensor | None = relevance.sum(-1)
        for layer in reversed(layers):
            first_only = len(layer.up.x) < len(batch.ids)
            rows = torch.ones_like(batch.lengths) if first_only else batch.lengths
            if layer is layers[-1]:
                relevance = relevance.repeat_interleave(rows, dim=0, output_size=len(layer.up.x))
            skipped, fed = rules.residual(relevance, layer.up.x, layer.down.y, rows, total)
            total = None
            relevance = skipped.add_(self._linear(self._linear(fed, layer.down), layer.up))

            x = layer.qkv.x[batch.first_rows] if first_only else layer.qkv.x
            skipped, attended = rules.residual(relevance, x, layer.merge.y, rows)
            of_weights, of_qkv = self._attend(self._linear(attended, layer.merge), layer, batch)
            yield of_weights
            if layer is not layers[0]:
                relevance = self._linear(of_qkv, layer.qkv)
                relevance[batch.first_rows if first_only else slice(None)] += skipped

    def _attend(self, of_context: Tensor, layer: LayerTrace, batch: Batch) -> tuple[list[Tensor], Tensor]:
        """Back through `softmax(Q Kᵀ) V`: the relevance of the weights, and that of the packed Q, K and V."""
        heads, of_weights, of_qkv = self._heads, [], torch.zeros_like(layer.qkv.y)
        runs = map(batch.by_run, (of_context, layer.merge.x, layer.qkv.y, of_qkv))
        for weights, relevance, context, qkv, out in zip(layer.attention, *runs, strict=True):
            q, k, v = split_qkv(qkv, heads)
            q = q[:, :, : weights.shape[2]]
            of_run, of_v = rules.product(split_heads(relevance, heads), weights, v, split_heads(context, heads))
            of_q, of_k = rules.product(of_run, q, k.mT, q @ k.mT)
            for target, part in zip(split_qkv(out, heads), (of_q, of_k.mT, of_v), strict=True):
                target[:, :, : part.shape[2]] = part
            of_weights.append(of_run)
        return of_weights, of_qkv

    @staticmethod
    def _roll_out(relevances: Iterator[list[Tensor]], gradients: list[Tensor]) -> list[Tensor]:
        """The first token's row of `M_last ⋯ M_start`, as one vector-matrix product for each layer."""
        rows: dict[int, Tensor] = {}
        for layer in relevances:
            for run, relevance in reversed(list(enumerate(layer))):
                mixing = relevance.mul_(gradients.pop()).clamp_(min=0).mean(1)
                texts, queries, keys = mixing.shape
                if run not in rows:
                    rows[run] = torch.eye(1, queries, dtype=mixing.dtype, device=mixing.device).expand(texts, -1)
                # Rows of M + I are normalised; I is added apart because M is often below float32's step at 1.
                scaled = rows[run] / (mixing.sum(-1) + 1)
                rows[run] = (scaled[:, None] @ mixing)[:, 0] + torch.nn.functional.pad(scaled, (0, keys - queries))
        for row in rows.values():
            row[:, 0] = row.amin(-1)
        return [text for run in sorted(rows) for text in rows[run]]
