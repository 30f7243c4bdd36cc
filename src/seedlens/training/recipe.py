"""The settings of one fine-tuning, as plain data."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any


@dataclass(frozen=True)
class Recipe:
    """A default here is what training did before the setting existed, and so must never change."""

    learning_rate: float
    batch_size: int
    epochs: int
    weight_decay: float
    dropout: float
    max_grad_norm: float
    frozen_layers: int = 0
    head_first: bool = False
    precision: str = "float32"


def essentials(settings: Mapping[str, Any], max_tokens: int) -> dict[str, Any]:
    """The settings as trained weights are keyed by them. Defaults are left out, so that a new one retrains nothing."""
    given = {field.name: settings.get(field.name, field.default) for field in fields(Recipe)}
    changed = {field.name: given[field.name] for field in fields(Recipe) if given[field.name] != field.default}
    return changed | {"max_tokens": max_tokens}
