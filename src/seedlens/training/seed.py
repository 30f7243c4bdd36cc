"""One seed of a study, from labelled texts to a classifier."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from importlib.metadata import version
from typing import Any, NamedTuple

import torch

from seedlens.models.classifier import Classifier
from seedlens.models.prediction import predict
from seedlens.models.store import Base
from seedlens.training.loop import Streams, fine_tune, with_new_head
from seedlens.training.recipe import Recipe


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
    held: Mapping[str, int] | None = None,
    **recipe_settings: Any,
) -> tuple[Classifier, dict[str, Any]]:
    """The classifier, and a record of its training. Each epoch's scores are printed as it ends.

    `held` gives, for each random stream that must not follow `seed`, the seed that it follows.
    """
    recipe = Recipe(**recipe_settings)
    streams = Streams.from_seed(seed, **(held or {}))
    encoder = with_new_head(base.architecture, base.body, len(labels), streams.head).to(device)
    max_tokens = min(max_tokens, base.architecture.max_tokens)
    classifier = Classifier(encoder, base.tokenizer, base.mask_token, labels, max_tokens, cleaning)

    def encode(texts: Sequence[Labelled]) -> tuple[list[list[int]], list[int]]:
        tokenized = classifier.tokenize([row.text for row in texts])
        return [pieces.ids for pieces in tokenized], [labels.index(row.label) for row in texts]

    validation_ids, truth = encode(validation)
    epochs = []
    diverged = False
    for loss in fine_tune(encoder, *encode(train), recipe, streams):
        logits = predict(encoder, validation_ids)
        diverged = not logits.isfinite().all()
        if diverged:
            print("The weights overflowed. They are set to zero, so that the seed counts as not having learned.")
            for parameter in encoder.parameters():
                parameter.data = torch.zeros_like(parameter)
            logits = torch.zeros_like(logits)
        accuracy = (logits.argmax(-1) == torch.tensor(truth)).double().mean().item()
        epochs.append({"loss": None if diverged else loss, "validation_accuracy": accuracy})
        print(f"epoch {len(epochs)}: loss {loss:.4f}, validation accuracy {accuracy:.4f}", flush=True)
        if diverged:
            break
    origin = {"seed": seed, "held": held or {}, "base": base.checksum, "recipe": asdict(recipe)}
    return classifier, {**origin, "epochs": epochs, "diverged": diverged, **_machine(device)}


def _machine(device: torch.device) -> dict[str, Any]:
    """All but the seed that can change a training's bits."""
    on_gpu = device.type == "cuda"
    return {
        "device": device.type,
        "processor": torch.cuda.get_device_name(device) if on_gpu else torch.backends.cpu.get_cpu_capability(),
        "threads": torch.get_num_threads(),
        "torch": str(torch.__version__),
        "libraries": {name: version(name) for name in ("numpy", "tokenizers")},
    }
