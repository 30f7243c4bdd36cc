"""How much of a text classifier's explanation is the model, and how much is the random seed?"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from seedlens.errors import InputError as InputError

if TYPE_CHECKING:
    from seedlens.complexity.monitor import Monitor as Monitor
    from seedlens.explain.custom import register_method as register_method
    from seedlens.explain.ensemble import Consensus as Consensus
    from seedlens.explain.explainer import Explainer as Explainer
    from seedlens.explain.explanation import Explanation as Explanation
    from seedlens.explain.explanation import KeySet as KeySet
    from seedlens.linguistic.explainer import LinguisticExplainer as LinguisticExplainer
    from seedlens.linguistic.explainer import LinguisticExplanation as LinguisticExplanation
    from seedlens.results import Study as Study

# Loaded on first use, so that importing the package imports neither torch nor spaCy.
_MODULES = {
    "Consensus": "explain.ensemble",
    "Explainer": "explain.explainer",
    "Explanation": "explain.explanation",
    "KeySet": "explain.explanation",
    "LinguisticExplainer": "linguistic.explainer",
    "LinguisticExplanation": "linguistic.explainer",
    "Monitor": "complexity.monitor",
    "Study": "results",
    "register_method": "explain.custom",
}
__all__ = ["InputError", *_MODULES]


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'seedlens' has no attribute {name!r}")
    return getattr(import_module(f"seedlens.{_MODULES[name]}"), name)
