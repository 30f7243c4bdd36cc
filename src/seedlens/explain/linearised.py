"""The backward pass of AttnLRP (Achtibat et al., 2024) and CP-LRP (Ali et al., 2022), for any architecture.

Both are gradient × input, once each operation that is not linear has another gradient. The rules go by operation, and
so need no code for each model. An operation that has no rule is refused, since its own gradient would be wrong.
Those for activations and layer norms are in recording.py.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager

from torch import Tensor
from torch.autograd.graph import Node

from seedlens.errors import Undefined
from seedlens.explain.registry import Backward
from seedlens.models.torch_internals import exponent_of, operation_of

# As the autograd graph names them.
_PRODUCTS = {"Mul", "Mm", "Bmm"}
_PRODUCTS_WITH_A_SUM = {"Addmm", "Baddbmm", "Addcmul"}
_DETOURS = {"_Detour", "_Activation"}
_LINEAR = re.compile(
    r"Add|Sub|Rsub|Neg|Sum|Mean|Cat|Stack|Split\w*|Unbind|(Unsafe)?View|Reshape\w*|Expand|Repeat|T|Transpose|Permute"
    r"|(Unsq|Sq)ueeze|Slice|Select|Index(Select|Put|Copy|Add)?|Gather|MaskedFill|Where|Clone|Alias|ToCopy|Copy(Slices)?"
    r"|AsStrided|ConstantPadNd|Convolution|AccumulateGrad|(Safe)?Softmax|_Project"
)

# For each operand of an operation, the factor on the gradient that goes to it. At 0, the operand is a constant.
type Factors = Sequence[float]
# For each operand, the operation that made it, or None if it is a constant.
type Operands = list[Node | None]


@contextmanager
def rules_on(logits: Tensor, backward: Backward, family: str) -> Iterator[None]:
    """Have the graph behind `logits` pass gradients back by the rules of AttnLRP or CP-LRP."""
    with ExitStack() as hooks:
        for node, operands in _live_graph(logits, backward).items():
            factors = _factors(node, operands, backward)
            if factors is None:
                raise Undefined(
                    f"{backward.value} has no rule for the operation {operation_of(node)} in a {family}. "
                    "Use another method, such as gradient-x-input."
                )
            if factors:
                hooks.enter_context(node.register_hook(_scaling(factors)))
        yield


def _live_graph(logits: Tensor, backward: Backward) -> dict[Node, Operands]:
    """The operations through which the rules lead from the logits to the input."""
    graph: dict[Node, Operands] = {}
    readers = defaultdict(list)
    waiting = [logits.grad_fn] if logits.grad_fn else []
    while waiting:
        node = waiting.pop()
        if node not in graph:
            graph[node] = _open_operands(node, backward)
            for operand in filter(None, graph[node]):
                readers[operand].append(node)
                waiting.append(operand)

    live = set()
    waiting = [node for node in graph if operation_of(node) == "AccumulateGrad"]
    while waiting:
        node = waiting.pop()
        if node not in live:
            live.add(node)
            waiting += readers[node]
    return {node: [operand if operand in live else None for operand in graph[node]] for node in live}


def _open_operands(node: Node, backward: Backward) -> Operands:
    """A node's operands, less those that the rules hold constant whatever the others are."""
    operands = [operand for operand, _ in node.next_functions]
    operation = operation_of(node)
    # Of a variance, in a norm that is written out.
    is_root = operation in ("Sqrt", "Rsqrt") or (operation == "Pow" and exponent_of(node) in (0.5, -0.5))
    if is_root:
        return []
    if operation in _DETOURS:
        return operands[:1]
    if backward is Backward.CP_LRP and operation.endswith("Softmax"):
        return []
    if backward is Backward.CP_LRP and operation.startswith("ScaledDotProduct"):
        return [None, None, operands[2], *[None for _ in operands[3:]]]  # the values alone
    return operands


def _factors(node: Node, operands: Operands, backward: Backward) -> Factors | None:
    """Empty where the operation's own gradient stands, and None where there is no rule."""
    operation = operation_of(node)
    if operation in _DETOURS:  # which carry their own rules
        return ()
    is_live = [operand is not None for operand in operands]
    if operation in _PRODUCTS | _PRODUCTS_WITH_A_SUM and is_live[-2:] == [True, True]:
        if backward is Backward.ATTNLRP:
            return (0.5, 0.5) if operation in _PRODUCTS else (1, 0.5, 0.5)
        # The activated factor of a gated layer is a constant.
        is_open = [operand is not None and operation_of(operand) != "_Activation" for operand in operands]
        return is_open if operation == "Mul" and not all(is_open) else None
    if operation.startswith("ScaledDotProduct"):
        # Queries and keys lie behind two products; values and a bias behind one.
        return (0.25, 0.25, 0.5, 0.5) if backward is Backward.ATTNLRP else is_live
    is_linear = operation in _PRODUCTS | _PRODUCTS_WITH_A_SUM or _LINEAR.fullmatch(operation)
    if not is_linear and not (operation == "Div" and not any(is_live[1:])):
        return None
    recorded = [operand is not None for operand, _ in node.next_functions]
    return () if is_live == recorded else is_live


def _scaling(factors: Factors) -> Callable[..., tuple[Tensor | None, ...]]:
    """A node's hook, which scales the gradient that goes to each operand."""

    def scaled(gradient: Tensor | None, factor: float) -> Tensor | None:
        if gradient is None or factor == 0:
            return None
        return gradient if factor == 1 else gradient * factor

    return lambda to_operands, _: tuple(map(scaled, to_operands, factors, strict=False))
