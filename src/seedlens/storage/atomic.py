"""Write a file so that, whenever the writer dies, it is either whole or absent."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

PARTIAL = ".partial-"


def partial_path(path: Path) -> Path:
    """A name beside `path` for work in progress, which the next finished run removes if it is left behind."""
    return path.with_name(f"{PARTIAL}{uuid4().hex[:8]}-{path.name}")


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """A path to write to, which becomes `path` once it is on disk."""
    partial = partial_path(path)
    try:
        yield partial
        with partial.open("rb") as file:
            os.fsync(file.fileno())
        give_usual_mode(partial)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    with atomic(path) as partial:
        partial.write_text(text, encoding="utf-8")


def give_usual_mode(path: Path) -> None:
    """Let those read `path` who could read any new file there. safetensors and pooch write for their owner alone."""
    probe = partial_path(path)
    probe.touch()
    try:
        if probe.stat().st_mode != path.stat().st_mode:
            shutil.copymode(probe, path)
    finally:
        probe.unlink()


def remove(path: Path) -> None:
    """Delete a file or a folder, if it is there."""
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
