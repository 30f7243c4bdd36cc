"""What an explanation method declares about itself, and the methods that seedlens comes with."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum
from functools import cache
from importlib import import_module
from pkgutil import iter_modules

lazy from torch import Tensor

from seedlens.explain import methods
from seedlens.models.architecture import BERT_BLOCK
lazy from seedlens.explain.batches import BatchMethod, Setup
lazy from seedlens.explain.gradients import Reading, one_reading

# What explains a text where nobody has chosen, and no study has recommended one. docs/findings.md says why.
DEFAULT_METHOD = "cp-lrp"

# An alias is evaluated only on demand, whereas a dataclass evaluates its annotations and so would load torch.
type Prepare = Callable[[Setup], BatchMethod]
type Score = Callable[[Tensor, Tensor], Tensor]
type Read = Callable[[Setup], Reading]


class Backward(Enum):
    """The rules by which a gradient goes back through a model."""

    PLAIN = "gradient"
    ATTNLRP = "attnlrp"
    CP_LRP = "cp-lrp"


@dataclass(frozen=True, kw_only=True)
class Method:
    name: str
    """As users write it."""
    prepare: Prepare
    """Gives the function that explains one model's batches."""
    passes: Callable[[int], float]
    """The arithmetic of explaining a text of that many tokens, in forward passes."""
    signed: bool
    """Whether a token can count against the class, by a negative value. Such a method can explain the contrast."""
    revision: int = 1
    """Raised only when its maps change in kind, since studies then make them again."""
    uses_start_layer: bool = False
    needs_bert_block: bool = False
    reading: Read | None = None
    """For a method that needs only one gradient at the input. All such methods can share a forward pass."""


def gradient_method(name: str, backward: Backward, score: Score, signed: bool, revision: int = 1) -> Method:
    """A method that scores tokens by `score(gradient, vectors)`, from two of shape (rows, width) to (rows,)."""

    def reading(setup: Setup) -> Reading:
        return Reading(backward, score, setup.toward)

    return Method(
        name=name,
        prepare=lambda setup: one_reading(setup.network, reading(setup)),
        passes=lambda tokens: 2,
        signed=signed,
        revision=revision,
        reading=reading,
    )


def times_input(gradient: Tensor, vectors: Tensor) -> Tensor:
    return (gradient * vectors).sum(-1)


def needs_bert_block(method: str, model: str) -> str:
    """The message that refuses such a method for another model."""
    return (
        f"{method} is defined only for the layers of {', '.join(BERT_BLOCK.values())}, and not for {model}. "
        "Use attnlrp or cp-lrp, which suit any transformer."
    )


@cache
def builtin_methods() -> Mapping[str, Method]:
    """The method of each file in `seedlens.explain.methods`, by name."""
    found: dict[str, Method] = {}
    for file in iter_modules(methods.__path__, prefix=f"{methods.__name__}."):
        method = import_module(file.name).METHOD
        if method.name in found:
            raise ValueError(f"{file.name} declares the name {method.name!r}, which another method has.")
        found[method.name] = method
    return frozendict(found)


def is_signed(name: str) -> bool:
    """A user's own method does not say, and so is not taken to be."""
    return name in builtin_methods() and builtin_methods()[name].signed


def reading_of(name: str) -> Read | None:
    """None for a method that cannot share its forward pass."""
    return builtin_methods()[name].reading if name in builtin_methods() else None
