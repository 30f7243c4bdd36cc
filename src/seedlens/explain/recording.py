"""A forward pass that AttnLRP and CP-LRP can go back through, and plain gradients too.

Activations and norms need another gradient than their own. So each is recorded with a second route around it.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.overrides import TorchFunctionMode
from transformers import activations

from seedlens.models.network import Network

_ACTIVATIONS = {
    *(functional.gelu, functional.silu, functional.mish, functional.leaky_relu, functional.hardswish),
    *(functional.relu, torch.relu, Tensor.relu, functional.tanh, torch.tanh, Tensor.tanh),
}


class _Detour(torch.autograd.Function):
    """Gives `y`, which an operation made from `x`. The gradient goes to `y` if it is plain, and else by `rule` to x."""

    @staticmethod
    def forward(ctx: Any, x: Tensor, y: Tensor, rule: Callable[[Tensor], Tensor], recording: Recording) -> Tensor:
        ctx.set_materialize_grads(False)
        ctx.rule = rule
        ctx.recording = recording
        return y.detach()

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor | None) -> tuple[Tensor | None, ...]:
        (gradient,) = gradients
        if gradient is None or ctx.recording.is_plain:
            return None, gradient, None, None
        return ctx.rule(gradient), None, None, None


class _Activation(_Detour):
    """Under a name of its own in the graph, by which CP-LRP knows a gate."""


class Recording(TorchFunctionMode):
    """Records one model's forward passes. Without `keeps_plain`, they hold nothing for a plain gradient."""

    def __init__(self, network: Network, keeps_plain: bool) -> None:
        super().__init__()
        self.is_plain = False  # whether the next backward pass is
        self._keeps_plain = keeps_plain
        self._composites = _composite_activations(network)
        self._composite_input: Tensor | None = None

    @contextmanager
    def under_way(self) -> Iterator[None]:
        self._composite_input = None
        with ExitStack() as hooks:
            for module in self._composites:
                hooks.enter_context(module.register_forward_pre_hook(self._enter_composite))
                hooks.enter_context(module.register_forward_hook(self._leave_composite))
            with self:
                yield

    def __torch_function__(
        self, func: Callable[..., Any], types: Any, args: Sequence[Any] = (), kwargs: Mapping[str, Any] | None = None
    ) -> Any:
        kwargs = kwargs or {}
        depends_on_input = args and isinstance(args[0], Tensor) and args[0].requires_grad
        if not depends_on_input or self._composite_input is not None:
            return func(*args, **kwargs)
        if func is functional.layer_norm:
            return self._layer_norm(*args, **kwargs)
        if func is functional.rms_norm:
            return _rms_norm_written_out(*args, **kwargs)
        if func in _ACTIVATIONS:
            x, *others = args
            options = {name: value for name, value in kwargs.items() if name != "inplace"}
            return self._with_secant(x, func(self._on_plain_route(x), *others, **options))
        return func(*args, **kwargs)

    def _on_plain_route(self, x: Tensor) -> Tensor:
        return x if self._keeps_plain else x.detach()

    def _with_secant(self, x: Tensor, y: Tensor) -> Tensor:
        """An activation takes the slope of the line from the origin, in place of the tangent's."""
        slope = x.detach() + 1e-10
        torch.div(y.detach(), slope, out=slope)
        return _Activation.apply(x, y, slope.mul, self)

    def _layer_norm(
        self,
        input: Tensor,
        normalized_shape: Any,
        weight: Tensor | None = None,
        bias: Tensor | None = None,
        eps: float = 1e-5,
    ) -> Tensor:
        """No gradient passes through the standard deviation."""
        y, _, inverse_deviation = torch.native_layer_norm(
            self._on_plain_route(input), input.shape[-1:], weight, bias, eps
        )
        factor = inverse_deviation.detach()

        def rule(gradient: Tensor) -> Tensor:
            scaled = gradient * factor
            if weight is not None:
                scaled *= weight
            return scaled.sub_(scaled.mean(-1, keepdim=True))

        return _Detour.apply(input, y, rule, self)

    def _enter_composite(self, module: nn.Module, args: tuple[Tensor, ...]) -> Tensor:
        self._composite_input = args[0]
        return self._on_plain_route(args[0])

    def _leave_composite(self, module: nn.Module, args: tuple[Tensor, ...], y: Tensor) -> Tensor:
        x = self._composite_input
        self._composite_input = None
        assert x is not None
        return self._with_secant(x, y)


def _rms_norm_written_out(
    input: Tensor, normalized_shape: Any, weight: Tensor | None = None, eps: float | None = None
) -> Tensor:
    """So that the root, which the rules hold constant, is an operation of its own."""
    mean_square = input.square().mean(-1, keepdim=True)
    y = input * (mean_square + (torch.finfo(input.dtype).eps if eps is None else eps)).rsqrt()
    return y if weight is None else y * weight


def _composite_activations(network: Network) -> list[nn.Module]:
    """transformers writes some activations out as formulas, which the rule must take whole. It needs f(0) = 0."""
    own = [module for module in network.modules() if type(module).__module__ == activations.__name__]
    return [module for module in own if module(torch.zeros(1, device=network.device)) == 0]
