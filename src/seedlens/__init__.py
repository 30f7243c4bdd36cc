"""How much of a text classifier's explanation is the model, and how much is the random seed?"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from seedlens.errors import InputError

if TYPE_CHECKING:
    from seedlens.explain.explainer import Explainer
    from seedlens.explain.explanation import Explanation
    from seedlens.linguistic.explainer import LinguisticExplainer, LinguisticExplanation

__all__ = ["Explainer", "Explanation", "InputError", "LinguisticExplainer", "LinguisticExplanation"]

# Loaded on first use, so that importing the package imports neither torch nor spaCy.
_MODULES = {
    "Explainer": "explain.explainer",
    "Explanation": "explain.explanation",
    "LinguisticExplainer": "linguistic.explainer",
    "LinguisticExplanation": "linguistic.explainer",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'seedlens' has no attribute {name!r}")
    return getattr(import_module(f"seedlens.{_MODULES[name]}"), name)
