"""The version stamp that every stored result carries."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from seedlens.errors import DamagedFile, InputError
from seedlens.storage.atomic import write_text

FORMAT_VERSION = 1


def stamp(details: Mapping[str, Any]) -> str:
    """JSON holding `details` and the format version."""
    return json.dumps({"format": FORMAT_VERSION, **details}, sort_keys=True)


def unstamp(stamped: str | bytes, path: Path) -> dict[str, Any]:
    """The details given to `stamp`, unless `path` comes from a later release."""
    try:
        details = json.loads(stamped)
    except ValueError:
        raise DamagedFile(path) from None
    version = details.pop("format")
    if version > FORMAT_VERSION:
        raise InputError(f"{path} has format {version}, and this seedlens reads up to {FORMAT_VERSION}. Upgrade it.")
    return details


def write_stamped(path: Path, details: Mapping[str, Any]) -> None:
    write_text(path, stamp(details))


def read_stamped(path: Path) -> dict[str, Any]:
    return unstamp(path.read_bytes(), path)
