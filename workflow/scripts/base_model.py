"""Copy a pretrained checkpoint into the results."""

from pathlib import Path

from seedlens.models.checkpoint import copy_base
from seedlens.pipeline.fingerprint import checkpoint_hash, confirm_hash


def main(source: str, version: str, out: Path) -> None:
    """`version` is a folder's checksum, or the hub's commit."""
    is_folder = Path(source).is_absolute()
    copy_base(source, out, None if is_folder else version)
    if is_folder:
        confirm_hash(checkpoint_hash(Path(source)), version, source)
