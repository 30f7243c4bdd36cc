"""All that seedlens uses of torch beyond its documented interface. If a release moves one, only this file changes."""

import os

import torch
from torch import Tensor
from torch.optim.adamw import adamw

# oneDNN keeps about 1 MB for each matrix shape that it has seen, and every packed batch has its own shapes.
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "256")
os.environ.setdefault("LRU_CACHE_CAPACITY", "256")


def onednn_linear(x: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
    """`x @ weight.T + bias` on oneDNN, outside autograd, by the operator that torch.compile emits.

    The public way, `linear(x.to_mkldnn(), ...).to_dense()`, copies the input, the result and any transposed weight.
    This one is hundreds of times slower if `weight` is a slice with gaps.
    """
    return torch.ops.mkldnn._linear_pointwise(x, weight, bias, "none", [], "")


def operation_of(node: torch.autograd.graph.Node) -> str:
    """The operation that a node of the autograd graph undoes, such as `Mul` for `MulBackward0`."""
    return type(node).__name__.partition("Backward")[0]


def exponent_of(node: torch.autograd.graph.Node) -> object:
    """The exponent of the power that a node undoes."""
    return node._saved_exponent  # type: ignore[attr-defined]


def onednn_has_bfloat16() -> bool:
    """Whether oneDNN runs bfloat16 here. `torch.cpu.get_capabilities` lists instructions, but not which suffice."""
    return torch.backends.mkldnn.is_available() and torch.ops.mkldnn._is_mkldnn_bf16_supported()


def is_out_of_memory(error: RuntimeError) -> bool:
    """Whether an allocation failed. Only the GPU's allocator has an exception of its own."""
    return isinstance(error, torch.OutOfMemoryError) or "can't allocate memory" in str(error)


@torch.no_grad()
def scaled_adamw_step(
    parameters: list[Tensor],
    gradients: list[Tensor],
    means: list[Tensor],
    squares: list[Tensor],
    steps: list[Tensor],
    *,
    divisor: Tensor,
    rate: float,
    weight_decay: float,
) -> None:
    """One fused step of AdamW, in place, on `gradients / divisor`. The division is meant for torch's GradScaler."""
    adamw(
        parameters,
        gradients,
        means,
        squares,
        max_exp_avg_sqs=[],
        state_steps=steps,
        fused=True,
        grad_scale=divisor,
        amsgrad=False,
        beta1=0.9,
        beta2=0.999,
        lr=rate,
        weight_decay=weight_decay,
        eps=1e-8,
        maximize=False,
    )
