"""How much of a text classifier's explanation is the model, and how much is the random seed?"""

from typing import TYPE_CHECKING, Any

from seedlens.errors import InputError

if TYPE_CHECKING:
    from seedlens.explain.explainer import Explainer, Explanation

__all__ = ["Explainer", "Explanation", "InputError"]


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that importing the package does not import torch.
    if name in __all__:
        from seedlens.explain import explainer

        return getattr(explainer, name)
    raise AttributeError(f"module 'seedlens' has no attribute {name!r}")
