"""Linear maps, on the fastest matrix product that torch has for the device."""

from typing import Any

import torch
from torch import Tensor, nn

from seedlens.models.torch_internals import onednn_linear

# torch sends float32 products to MKL, which leaves AVX-512 unused on AMD processors. With only AVX2, MKL is faster.
USES_ONEDNN = torch.backends.mkldnn.is_available() and torch.backends.cpu.get_cpu_capability() == "AVX512"


def _suits_onednn(x: Tensor) -> bool:
    is_float32 = x.dtype == torch.float32 and not torch.is_autocast_enabled("cpu")
    return USES_ONEDNN and x.is_cpu and is_float32 and bool(torch.backends.mkldnn.enabled)


def project(x: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """`x @ weight.T + bias`, outside autograd."""
    if _suits_onednn(x):
        return onednn_linear(x, weight, bias)
    return nn.functional.linear(x, weight, bias)


class _Project(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
        ctx.set_materialize_grads(False)  # a route that an explanation leaves out then costs nothing
        ctx.save_for_backward(x if weight.requires_grad else None, weight)
        return project(x, weight, bias)

    @staticmethod
    def backward(ctx: Any, *grads: Tensor | None) -> tuple[Tensor | None, ...]:
        (grad,) = grads
        if grad is None:
            return None, None, None
        x, weight = ctx.saved_tensors
        for_x, for_weight, for_bias = ctx.needs_input_grad
        return (
            project(grad, weight.T) if for_x else None,
            project(grad.T, x.T) if for_weight else None,
            grad.sum(0) if for_bias else None,
        )


def linear(x: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
    """`x @ weight.T + bias`, with gradients. `x` has the shape (rows, inputs)."""
    if not _suits_onednn(x):
        return nn.functional.linear(x, weight, bias)
    return (_Project.apply if torch.is_grad_enabled() else project)(x.contiguous(), weight, bias)
