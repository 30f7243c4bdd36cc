"""Models in a results folder: one pretrained base, and for each seed what training changed."""

import json
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer
from torch import Tensor

from seedlens.errors import DamagedFile, InputError
from seedlens.models.architecture import Architecture
from seedlens.models.classifier import Classifier
from seedlens.models.embedding import CutEmbedding
from seedlens.models.encoder import Encoder
from seedlens.models.header import read_header
from seedlens.storage.atomic import atomic
from seedlens.storage.checksums import checksum
from seedlens.storage.formats import read_stamped, stamp, write_stamped


class Base(NamedTuple):
    architecture: Architecture
    body: dict[str, Tensor]
    tokenizer: Tokenizer
    mask_token: str | None
    checksum: str


def save_base(folder: Path, architecture: Architecture, body: dict[str, Tensor], origin: Mapping[str, Any]) -> None:
    """Complete a folder that already holds transformers' config and tokenizer files."""
    with atomic(folder / "body.safetensors") as partial:
        save_file(body, partial)
    details = {"architecture": asdict(architecture), "checksum": checksum(folder / "body.safetensors"), **origin}
    write_stamped(folder / "base.json", details)


def load_base(folder: Path) -> Base:
    details = read_stamped(folder / "base.json")
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    mask_token = json.loads((folder / "tokenizer_config.json").read_bytes()).get("mask_token")
    try:
        body = load_file(folder / "body.safetensors")
    except SafetensorError:
        raise DamagedFile(folder / "body.safetensors") from None
    return Base(Architecture(**details["architecture"]), body, tokenizer, mask_token, details["checksum"])


def save_seed(path: Path, classifier: Classifier, training: Mapping[str, Any]) -> None:
    details = {
        "labels": classifier.labels,
        "max_tokens": classifier.max_tokens,
        "cleaning": classifier.cleaning,
        "training": training,
    }
    with atomic(path) as partial:
        save_file(classifier.encoder.state_dict(), partial, metadata={"seedlens": stamp(details)})


def load_seed(base_folder: Path, path: Path) -> Classifier:
    return seed_from(load_base(base_folder), path)


def seed_from(base: Base, path: Path) -> Classifier:
    """Seeds can share a base, whose tokenizer takes longer to load than their weights."""
    details = read_header(path)
    weights = load_file(path)
    if details["training"]["base"] != base.checksum:
        raise InputError(f"{path} was trained from another model than its base. Run the study with this seed again.")
    encoder = Encoder(base.architecture, len(details["labels"]))
    encoder.tokens = CutEmbedding(base.body["tokens.weight"], weights["tokens.ids"])
    encoder.load_state_dict(weights)
    return Classifier(
        encoder, base.tokenizer, base.mask_token, details["labels"], details["max_tokens"], details["cleaning"]
    )
