"""Take a classifier that was trained elsewhere into a study, where it stands for one seed."""

import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import torch

from seedlens.corpus.pairs import SEPARATOR
from seedlens.errors import InputError
from seedlens.models.classes import absent_then_present, class_order
from seedlens.models.classifier import Classifier
from seedlens.models.exchange import import_classifier
from seedlens.models.pieces import Side
from seedlens.models.prediction import predict
from seedlens.models.stock import are_same_logits
from seedlens.models.store import load_base, save_seed, seed_from
from seedlens.storage.parquet import read_details
from seedlens.training.job import labelled_texts
from seedlens.training.seed import Encoded, Labelled

_TEXTS_SCORED = 200  # only to choose the best seed; the tables score every text
_TEXTS_COMPARED = 8


def import_seed(
    source: str,
    revision: str | None,
    tokenizer: str | None,
    base_folder: Path,
    training_set: Path,
    max_tokens: int,
    truncate: Side | None,
    out: Path,
) -> None:
    """Store the checkpoint with its classes in the corpus's order. `base_folder` is from the model's first one."""
    base = load_base(base_folder)
    corpus = read_details(training_set)
    own, _ = import_classifier(source, torch.float32, revision, tokenizer)
    multi_label = corpus.get("multi_label", False)
    if len(own.labels) == 1 and not multi_label:
        own = _with_two_classes(own, corpus["labels"], source)
    if own.multi_label != multi_label:
        kinds = ("one class", "several labels")
        raise InputError(
            f"{source} gives a text {kinds[own.multi_label]}, and the corpus gives it {kinds[multi_label]}. Correct "
            "`corpus.multi_label`, or the problem_type in the checkpoint's config.json."
        )
    order = class_order(own.labels, corpus["labels"], source)
    own = replace(own, max_tokens=min(max_tokens, own.max_tokens), truncate=truncate or own.truncate)
    _, validation = labelled_texts(training_set)
    validation = validation[:: math.ceil(len(validation) / _TEXTS_SCORED)]
    in_order = replace(
        own, labels=corpus["labels"], cleaning=corpus["cleaning"], reads_pairs=SEPARATOR in validation[0].text
    )
    encoded = Encoded.of(validation, in_order)
    logits = predict(own.network, encoded.ids)[:, order]
    own.network.set_head([parameter.data[order] for parameter in own.network.last_layer.parameters()])
    save_seed(out, in_order, {"base": base.checksum, "imported": True, "validation_accuracy": encoded.accuracy(logits)})
    try:
        is_same = _gives(seed_from(base, out), validation[:_TEXTS_COMPARED], logits[:_TEXTS_COMPARED])
    except InputError, RuntimeError:  # its weights have other names or shapes
        is_same = False
    if not is_same:
        out.unlink()
        raise InputError(
            f"{source} has another config or tokenizer than the first checkpoint of its model, so they are not seeds "
            "of one model. List it under a name of its own."
        )


def _with_two_classes(classifier: Classifier, labels: Sequence[str], source: str) -> Classifier:
    """A sigmoid of one logit is the softmax of that logit and zero."""
    (own,) = classifier.labels
    ordered = absent_then_present(own, labels, source)
    network = classifier.network
    network.set_head([torch.cat([torch.zeros_like(row), row]).detach() for row in network.last_layer.parameters()])
    return replace(classifier, labels=ordered, multi_label=False)


def _gives(classifier: Classifier, texts: Sequence[Labelled], logits: torch.Tensor) -> bool:
    return are_same_logits(predict(classifier.network, Encoded.of(texts, classifier).ids), logits)
