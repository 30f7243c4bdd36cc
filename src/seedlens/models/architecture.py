"""The sizes that tell one post-norm encoder from another, read from a transformers config."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from seedlens.errors import InputError

FAMILIES = {
    "bert": "BERT",
    "roberta": "RoBERTa",
    "camembert": "CamemBERT",
    "xlm-roberta": "XLM-R",
    "distilbert": "DistilBERT",
}
ACTIVATIONS = ("gelu", "gelu_new", "relu")
_DISTILBERT_KEYS = {
    "dim": "hidden_size",
    "n_layers": "num_hidden_layers",
    "n_heads": "num_attention_heads",
    "hidden_dim": "intermediate_size",
    "activation": "hidden_act",
}


@dataclass(frozen=True)
class Architecture:
    family: str
    vocabulary: int
    width: int
    layers: int
    heads: int
    inner_width: int
    positions: int
    first_position: int
    token_types: int
    activation: str
    norm_eps: float
    init_std: float

    @property
    def max_tokens(self) -> int:
        return self.positions - self.first_position

    @classmethod
    def from_config(cls, config: Mapping[str, Any], source: str) -> Self:
        """Read the contents of a config.json; `source` names the model in errors."""
        family = config.get("model_type")
        if family not in FAMILIES:
            raise InputError(
                f"The model {source} has the architecture {family!r}, which seedlens cannot run. "
                f"Choose a checkpoint of one of these: {', '.join(FAMILIES.values())}."
            )
        if family == "distilbert":
            config = {_DISTILBERT_KEYS.get(key, key): value for key, value in config.items()}
        supported = {"hidden_act": ACTIVATIONS, "position_embedding_type": ("absolute",), "is_decoder": (False,)}
        for key, values in supported.items():
            if config.get(key, values[0]) not in values:
                raise InputError(
                    f"The model {source} sets {key} to {config[key]!r}, which seedlens cannot run. "
                    f"Choose a checkpoint with {' or '.join(map(repr, values))}."
                )
        try:
            return cls(
                family=family,
                vocabulary=config["vocab_size"],
                width=config["hidden_size"],
                layers=config["num_hidden_layers"],
                heads=config["num_attention_heads"],
                inner_width=config["intermediate_size"],
                positions=config["max_position_embeddings"],
                first_position=0 if family in ("bert", "distilbert") else config.get("pad_token_id", 1) + 1,
                token_types=0 if family == "distilbert" else config.get("type_vocab_size", 2),
                activation=config.get("hidden_act", "gelu"),
                norm_eps=config.get("layer_norm_eps", 1e-12),
                init_std=config.get("initializer_range", 0.02),
            )
        except KeyError as key:
            raise InputError(f"The config.json of {source} lacks {key}. Save it again with transformers.") from None
