"""Trained classifiers, to and from the folders that transformers loads."""

from copy import deepcopy
from pathlib import Path
from typing import Any

import torch
from transformers import AutoConfig, AutoModelForSequenceClassification, AutoTokenizer

from seedlens.errors import InputError
from seedlens.models.architecture import Architecture
from seedlens.models.checkpoint import Checkpoint, quiet_transformers, read_checkpoint
from seedlens.models.classifier import Classifier
from seedlens.models.embedding import CutEmbedding
from seedlens.models.encoder import Encoder
from seedlens.models.names import from_transformers, missing_from_body, to_transformers
from seedlens.models.store import load_seed
from seedlens.storage.atomic import give_usual_mode


def import_classifier(source: str, dtype: torch.dtype) -> tuple[Classifier, str | None]:
    """The classifier in a folder or on the hub, and its language if seedlens exported it."""
    return _as_classifier(read_checkpoint(source, dtype), source)


def copy_classifier(model: Any, tokenizer: Any, dtype: torch.dtype) -> tuple[Classifier, str | None]:
    """The same from a transformers model and tokenizer in memory, with which it shares nothing."""
    if not hasattr(model, "config") or not getattr(tokenizer, "is_fast", False):
        raise InputError("Give a transformers classifier and its fast tokenizer, or use Explainer.from_pretrained.")
    source = type(model).__name__
    architecture = Architecture.from_config(model.config.to_dict(), source)
    state = {name: value.to("cpu", dtype, copy=True) for name, value in model.state_dict().items()}
    weights = from_transformers(architecture, state)
    if missing_from_body(architecture, weights):
        raise InputError(
            f"{source} lacks a classifier's weights. Give a ...ForSequenceClassification, with adapters merged."
        )
    return _as_classifier(Checkpoint(architecture, weights, model.config, deepcopy(tokenizer)), source)


def _as_classifier(checkpoint: Checkpoint, source: str) -> tuple[Classifier, str | None]:
    architecture, weights, config, tokenizer = checkpoint
    if not {"pool.weight", "classifier.weight"} <= weights.keys():
        raise InputError(
            f"The model {source} has no classification head, so it makes no decision to explain. "
            "Give a fine-tuned classifier, such as a folder from `seedlens export`."
        )
    if config.num_labels < 2 or config.problem_type not in (None, "single_label_classification"):
        raise InputError(f"The model {source} does not choose one of several classes. Give a single-label classifier.")
    encoder = Encoder(architecture, config.num_labels)
    encoder.load_state_dict(weights, assign=True)
    labels = [config.id2label[i] for i in range(config.num_labels)]
    max_tokens = min(architecture.max_tokens, tokenizer.model_max_length)
    ours = getattr(config, "seedlens", {})
    classifier = Classifier(
        encoder, tokenizer.backend_tokenizer, tokenizer.mask_token, labels, max_tokens, ours.get("cleaning")
    )
    return classifier, ours.get("language")


def export_seed(base: Path, weights: Path, language: str | None, out: Path) -> None:
    classifier = load_seed(base, weights)
    encoder = classifier.encoder
    assert isinstance(encoder.tokens, CutEmbedding)
    state = encoder.state_dict() | {"tokens.weight": encoder.tokens.whole()}
    with quiet_transformers():
        config = AutoConfig.from_pretrained(base)
        config.id2label = dict(enumerate(classifier.labels))
        config.label2id = {label: i for i, label in enumerate(classifier.labels)}
        config.problem_type = "single_label_classification"
        config.seedlens = {"cleaning": classifier.cleaning, "language": language}
        model = AutoModelForSequenceClassification.from_config(config, dtype=torch.float32)
        model.load_state_dict(to_transformers(encoder.architecture, state))
        model.save_pretrained(out)
        AutoTokenizer.from_pretrained(base, model_max_length=classifier.max_tokens).save_pretrained(out)
    for path in out.glob("*.safetensors"):
        give_usual_mode(path)
