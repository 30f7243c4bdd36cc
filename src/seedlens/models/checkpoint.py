"""Read checkpoints in transformers' format."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import torch
from torch import Tensor
from transformers import AutoModelForSequenceClassification, AutoTokenizer
from transformers.utils import logging

from seedlens.errors import InputError
from seedlens.models.architecture import Architecture
from seedlens.models.locate import find_architecture, find_revision
from seedlens.models.names import from_transformers, missing_from_body
from seedlens.models.store import save_base


class Checkpoint(NamedTuple):
    architecture: Architecture
    weights: dict[str, Tensor]  # under the encoder's names; without the head, if the checkpoint has none
    config: Any
    tokenizer: Any


@contextmanager
def quiet_transformers() -> Iterator[None]:
    """Hide its load reports and progress bars: seedlens checks the weights itself."""
    verbosity = logging.get_verbosity()
    bars = logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if bars:
            logging.enable_progress_bar()


def read_checkpoint(source: str, dtype: torch.dtype = torch.float32, revision: str | None = None) -> Checkpoint:
    """Load a folder or a hub model. Neither pickled weights nor remote code are ever run."""
    architecture = find_architecture(source, revision)
    try:
        with quiet_transformers():
            tokenizer = AutoTokenizer.from_pretrained(source, revision=revision, trust_remote_code=False)
            model, report = AutoModelForSequenceClassification.from_pretrained(
                source,
                dtype=dtype,
                use_safetensors=True,
                revision=revision,
                trust_remote_code=False,
                output_loading_info=True,
            )
    except (OSError, ValueError) as error:
        raise InputError(
            f"Cannot load the model {source}, which needs model.safetensors and a tokenizer: {error}"
        ) from None
    # Given no tokenizer files, transformers builds a tokenizer that knows only the special tokens.
    if not tokenizer.is_fast or len(tokenizer) <= len(tokenizer.all_special_ids) + 1:
        raise InputError(f"The model {source} has no tokenizer.json. Save a fast tokenizer beside its weights.")
    loaded = {name: value for name, value in model.state_dict().items() if name not in report["missing_keys"]}
    weights = from_transformers(architecture, loaded)
    if missing := missing_from_body(architecture, weights):
        raise InputError(f"The model {source} lacks the weight {missing[0]}. Save or download it again.")
    return Checkpoint(architecture, weights, model.config, tokenizer)


def copy_base(source: str, folder: Path, revision: str | None = None) -> None:
    """Keep a checkpoint's body with the results, which then need neither the hub nor the original folder."""
    commit = find_revision(source, revision)  # so that every file comes from one commit
    architecture, weights, config, tokenizer = read_checkpoint(source, revision=commit)
    # BERT's pooler is pretrained; in the other families the same step belongs to the task's head.
    head = ("classifier.",) if architecture.family == "bert" else ("classifier.", "pool.")
    config.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    body = {name: value for name, value in weights.items() if not name.startswith(head)}
    save_base(folder, architecture, body, {"source": source, "revision": commit})
