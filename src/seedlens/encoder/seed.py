"""One seed of a study, from labelled texts to a classifier."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any, NamedTuple

import torch

from seedlens.encoder.classifier import Classifier
from seedlens.encoder.prediction import predict
from seedlens.encoder.store import Base
from seedlens.encoder.training import Recipe, Streams, fine_tune, with_new_head


class Labelled(NamedTuple):
    text: str
    label: str


def train_seed(
    base: Base,
    train: Sequence[Labelled],
    validation: Sequence[Labelled],
    seed: int,
    device: torch.device,
    labels: list[str],
    cleaning: dict[str, bool],
    max_tokens: int,
    **recipe_settings: Any,
) -> tuple[Classifier, dict[str, Any]]:
    """The classifier, and a record of its training. Each epoch's scores are printed as it ends."""
    recipe, streams = Recipe(**recipe_settings), Streams.from_seed(seed)
    encoder = with_new_head(base.architecture, base.body, len(labels), streams.head).to(device)
    classifier = Classifier(encoder, base.tokenizer, labels, min(max_tokens, base.architecture.max_tokens), cleaning)

    def encode(texts: Sequence[Labelled]) -> tuple[list[list[int]], list[int]]:
        tokenized = classifier.tokenize([text for text, _ in texts])
        return [pieces.ids for pieces in tokenized], [labels.index(label) for _, label in texts]

    validation_ids, truth = encode(validation)
    epochs = []
    for loss in fine_tune(encoder, *encode(train), recipe, streams):
        accuracy = (predict(encoder, validation_ids).argmax(-1) == torch.tensor(truth)).double().mean().item()
        epochs.append({"loss": loss, "validation_accuracy": accuracy})
        print(f"epoch {len(epochs)}: loss {loss:.4f}, validation accuracy {accuracy:.4f}", flush=True)
    machine = {"device": device.type, "threads": torch.get_num_threads(), "torch": str(torch.__version__)}
    return classifier, {"seed": seed, "base": base.checksum, "recipe": asdict(recipe), "epochs": epochs, **machine}
