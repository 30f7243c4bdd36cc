"""The shell words that start a job."""

import os
import shlex
import sys
from contextlib import suppress
from pathlib import Path

from seedlens.pipeline.fingerprint import PACKAGE

# By default glibc hands large blocks back at once, so that each batch faults its memory in again, 4 kB at a time.
MEMORY_TUNING = {
    "MALLOC_MMAP_THRESHOLD_": str(2**25),
    "MALLOC_TRIM_THRESHOLD_": str(2**36),
    "GLIBC_TUNABLES": "glibc.malloc.hugetlb=1",
}


class Untracked:
    """Shell words that are no reason to rerun a job: Snakemake compares only params of built-in types."""

    def __init__(self, *words: object) -> None:
        self._words = words

    def __str__(self) -> str:
        return shlex.join(map(str, self._words))


def launcher(cache: Path, in_conda: bool, jobs_per_gpu: int) -> list[object]:
    """What goes before a script's path."""
    environment = MEMORY_TUNING | {"TYPER_STANDARD_TRACEBACK": "1", "SEEDLENS_JOBS_PER_GPU": str(jobs_per_gpu)}
    python = sys.executable
    if in_conda:
        # The environment has the libraries. It gets seedlens alone, and not the folder that seedlens is installed in.
        link = cache / f"path-{PACKAGE.stat().st_ino}" / PACKAGE.name
        link.parent.mkdir(parents=True, exist_ok=True)
        with suppress(FileExistsError):
            link.symlink_to(PACKAGE)
        environment["PYTHONPATH"], python = str(link.parent), "python"
    return ["env", *map("=".join, environment.items()), python, "-P", "-m", "seedlens.pipeline.job", os.getpid()]
