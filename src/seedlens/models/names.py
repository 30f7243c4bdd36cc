"""Weight names, to and from transformers' sequence classifiers."""

from collections.abc import Mapping

import torch
from torch import Tensor

from seedlens.models.architecture import Architecture

_BERT_LAYER = {
    "qkv": ["attention.self.query", "attention.self.key", "attention.self.value"],
    "merge": ["attention.output.dense"],
    "attention_norm": ["attention.output.LayerNorm"],
    "up": ["intermediate.dense"],
    "down": ["output.dense"],
    "output_norm": ["output.LayerNorm"],
}
_DISTILBERT_LAYER = {
    "qkv": ["attention.q_lin", "attention.k_lin", "attention.v_lin"],
    "merge": ["attention.out_lin"],
    "attention_norm": ["sa_layer_norm"],
    "up": ["ffn.lin1"],
    "down": ["ffn.lin2"],
    "output_norm": ["output_layer_norm"],
}
# The body's prefix, the layers' prefix, a layer's parts, and the head's two steps.
_LAYOUTS = {
    "bert": ("bert", "encoder", _BERT_LAYER, "bert.pooler.dense", "classifier"),
    "distilbert": ("distilbert", "transformer", _DISTILBERT_LAYER, "pre_classifier", "classifier"),
    **dict.fromkeys(
        ("roberta", "camembert", "xlm-roberta"),
        ("roberta", "encoder", _BERT_LAYER, "classifier.dense", "classifier.out_proj"),
    ),
}


def their_names(architecture: Architecture) -> dict[str, list[str]]:
    """For each of the encoder's weights, those of transformers that it stacks."""
    body, stack, layer, pool, classifier = _LAYOUTS[architecture.family]
    tables = {"tokens": "word", "positions": "position"}
    if architecture.token_types:
        tables["token_types"] = "token_type"
    modules = {"embedding_norm": [f"{body}.embeddings.LayerNorm"], "pool": [pool], "classifier": [classifier]}
    for i in range(architecture.layers):
        for ours, theirs in layer.items():
            modules[f"layers.{i}.{ours}"] = [f"{body}.{stack}.layer.{i}.{name}" for name in theirs]
    names = {f"{ours}.weight": [f"{body}.embeddings.{theirs}_embeddings.weight"] for ours, theirs in tables.items()}
    for ours, theirs in modules.items():
        for kind in ("weight", "bias"):
            names[f"{ours}.{kind}"] = [f"{name}.{kind}" for name in theirs]
    return names


def from_transformers(architecture: Architecture, weights: Mapping[str, Tensor]) -> dict[str, Tensor]:
    """Copies of the weights that `weights` has, under the encoder's names."""
    return {
        ours: torch.cat([weights[name] for name in theirs])
        for ours, theirs in their_names(architecture).items()
        if all(name in weights for name in theirs)
    }


def missing_from_body(architecture: Architecture, weights: Mapping[str, Tensor]) -> list[str]:
    """transformers' names for what the encoder's `weights` lack, apart from the head."""
    return [
        theirs[0]
        for ours, theirs in their_names(architecture).items()
        if ours not in weights and not ours.startswith(("pool.", "classifier."))
    ]


def to_transformers(architecture: Architecture, weights: Mapping[str, Tensor]) -> dict[str, Tensor]:
    return {
        name: part
        for ours, theirs in their_names(architecture).items()
        for name, part in zip(theirs, weights[ours].chunk(len(theirs)), strict=True)
    }
