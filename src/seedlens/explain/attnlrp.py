"""AttnLRP (Achtibat et al., 2024): gradient × input, with three changes to the backward pass."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from functools import partial

import torch
from torch import Tensor, nn

from seedlens.explain.batches import one_hot, per_text
from seedlens.models.batch import Batch
from seedlens.models.encoder import Elementwise, Encoder, Trace


def _constant_deviation(norm: nn.LayerNorm, x: Tensor) -> Tensor:
    centred = x - x.mean(-1, keepdim=True)
    scale = (centred.detach().square().mean(-1, keepdim=True) + norm.eps).rsqrt()
    return torch.addcmul(norm.bias, centred * scale, norm.weight)


def _secant(activation: Elementwise, x: Tensor) -> Tensor:
    return x * (activation(x.detach()) / (x.detach() + 1e-10))


class AttnLRP:
    def __init__(self, encoder: Encoder) -> None:
        """Works on a twin of `encoder` that shares its weights and gives its logits, but other gradients."""
        twin = self._twin = deepcopy(encoder, {id(held): held for held in (*encoder.parameters(), *encoder.buffers())})
        for module in twin.modules():
            if isinstance(module, nn.LayerNorm):
                module.forward = partial(_constant_deviation, module)  # type: ignore[method-assign]
            for name in {"activation", "pool_activation"} & vars(module).keys():
                setattr(module, name, partial(_secant, getattr(module, name)))

    def __call__(
        self, batch: Batch, targets: Tensor | None, toward: Callable[[Tensor, Tensor | None], Tensor] = one_hot
    ) -> tuple[Tensor, Sequence[Tensor]]:
        """`toward` weighs the logits whose sum is explained."""
        vectors, trace = self._twin.tokens(batch.ids).detach().requires_grad_(), Trace()
        with torch.enable_grad():
            logits = self._twin.classify(self._twin.embed(batch, vectors), batch, trace=trace)
        for layer in trace.layers:
            # The gradient is halved through A V, and again through Q Kᵀ, from which only the softmax separates A.
            for product in (layer.merge.x, *layer.attention):
                product.register_hook(lambda gradient: gradient / 2)
        (gradient,) = torch.autograd.grad(logits, vectors, toward(logits.detach(), targets))
        return logits, per_text(batch, (gradient * vectors.detach()).sum(-1))
