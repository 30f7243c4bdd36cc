"""One run of a study at a time. Unlike Snakemake's lock, this one ends when its process does, however that happens."""

from functools import cache
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from seedlens.errors import InputError


@cache
def hold_study(lock: Path) -> BaseFileLock:
    """Until this process ends. `lock` must be absolute."""
    held = FileLock(lock, thread_local=False)
    try:
        held.acquire(blocking=False)
    except Timeout:
        raise InputError(f"The study {lock.stem} is already running in this folder. Wait for it, or stop it.") from None
    return held
