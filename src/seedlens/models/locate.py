"""Find a checkpoint and read its architecture, without importing torch or fetching weights."""

import json
from pathlib import Path

lazy from huggingface_hub import errors, hf_hub_download

from seedlens.errors import InputError
from seedlens.models.architecture import Architecture


def find_architecture(source: str, revision: str | None = None) -> Architecture:
    """`source` is a folder or a name on the Hugging Face hub."""
    path = Path(source, "config.json") if Path(source).is_dir() else _download_config(source, revision)
    try:
        return Architecture.from_config(json.loads(path.read_bytes()), source)
    except (OSError, json.JSONDecodeError) as error:
        raise InputError(f"Cannot read {path} ({error}). Give a folder written by save_pretrained.") from None


def find_revision(source: str, revision: str | None) -> str | None:
    """A hub model's commit, after which the hub's cache names the folder of its files."""
    return None if Path(source).is_dir() else _download_config(source, revision).parent.name


def _download_config(name: str, revision: str | None) -> Path:
    try:
        return Path(hf_hub_download(name, "config.json", revision=revision))
    except (errors.HFValidationError, errors.HfHubHTTPError, errors.EntryNotFoundError) as error:
        raise InputError(
            f"The model {name} is not a folder, and the Hugging Face hub did not provide it. Check its spelling and "
            f"your connection; a private model needs `hf auth login`. The hub said: {str(error).splitlines()[0]}"
        ) from None
