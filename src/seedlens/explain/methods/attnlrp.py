"""AttnLRP (Achtibat et al., 2024): gradient × input, with three changes to the backward pass."""

from collections.abc import Callable
from copy import deepcopy
from functools import partial

lazy import torch
lazy from torch import Tensor, nn

from seedlens.explain.registry import Method
lazy from seedlens.explain.batches import Explained, one_hot, per_text
lazy from seedlens.models.batch import Batch
lazy from seedlens.models.encoder import Elementwise, Encoder, LayerTrace, Trace

# From the logits and the target classes, the weight of each logit in the sum that is explained.
type LogitWeights = Callable[[Tensor, Tensor | None], Tensor]


def constant_deviation(norm: nn.LayerNorm, x: Tensor) -> Tensor:
    """`norm(x)`, with no gradient through the standard deviation."""
    centred = x - x.mean(-1, keepdim=True)
    scale = (centred.detach().square().mean(-1, keepdim=True) + norm.eps).rsqrt()
    return torch.addcmul(norm.bias, centred * scale, norm.weight)


def secant(activation: Elementwise, x: Tensor) -> Tensor:
    """`activation(x)`, with the slope of the line from the origin in place of the tangent's."""
    return x * (activation(x.detach()) / (x.detach() + 1e-10))


def halve_through_products(layer: LayerTrace) -> None:
    """Halve the gradient as it passes through `A V`, and again through `Q Kᵀ`."""
    # Only the softmax separates A from Q Kᵀ, so halving at A does the same.
    for product in (layer.merge.x, *layer.attention):
        product.register_hook(lambda gradient: gradient / 2)


def _twin(encoder: Encoder) -> Encoder:
    """An encoder with the same weights and logits, whose norms and activations have AttnLRP's gradients."""
    shared = {id(tensor): tensor for tensor in (*encoder.parameters(), *encoder.buffers())}
    twin = deepcopy(encoder, shared)
    for module in twin.modules():
        if isinstance(module, nn.LayerNorm):
            module.forward = partial(constant_deviation, module)  # type: ignore[method-assign]
        for name in {"activation", "pool_activation"} & vars(module).keys():
            setattr(module, name, partial(secant, getattr(module, name)))
    return twin


class AttnLRP:
    """Explains the target logit or, given `toward`, another weighted sum of the logits."""

    def __init__(self, encoder: Encoder, toward: LogitWeights | None = None) -> None:
        self._twin = _twin(encoder)
        self._toward = toward or one_hot

    def __call__(self, batch: Batch, targets: Tensor | None) -> Explained:
        vectors = self._twin.tokens(batch.ids).detach().requires_grad_()
        trace = Trace()
        with torch.enable_grad():
            logits = self._twin.classify(self._twin.embed(batch, vectors), batch, trace=trace)
        for layer in trace.layers:
            halve_through_products(layer)
        (gradient,) = torch.autograd.grad(logits, vectors, self._toward(logits.detach(), targets))
        return logits, per_text(batch, (gradient * vectors.detach()).sum(-1))


METHOD = Method(
    name="attnlrp",
    prepare=lambda setup: AttnLRP(setup.encoder),
    passes=lambda tokens: 3,
    signed=True,
)
