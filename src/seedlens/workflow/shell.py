"""The shell words that start a job."""

import os
import shlex
import sys
from contextlib import suppress
from pathlib import Path

from seedlens.workflow.fingerprint import PACKAGE

# glibc hands large blocks back to the system at once, so that each batch would fault its memory in again.
_ENVIRONMENT = ["MALLOC_MMAP_THRESHOLD_=33554432", "MALLOC_TRIM_THRESHOLD_=1073741824", "TYPER_STANDARD_TRACEBACK=1"]


class Untracked:
    """Shell words that are no reason to rerun a job: Snakemake compares only params of built-in types."""

    def __init__(self, *words: object) -> None:
        self._words = words

    def __str__(self) -> str:
        return shlex.join(map(str, self._words))


def launcher(cache: Path, in_conda: bool, jobs_per_gpu: int) -> list[object]:
    """What goes before a script's path."""
    environment, python = [*_ENVIRONMENT, f"SEEDLENS_JOBS_PER_GPU={jobs_per_gpu}"], sys.executable
    if in_conda:
        # The environment has the libraries. It gets seedlens alone, and not the folder that seedlens is installed in.
        link = cache / f"path-{PACKAGE.stat().st_ino}" / PACKAGE.name
        link.parent.mkdir(parents=True, exist_ok=True)
        with suppress(FileExistsError):
            link.symlink_to(PACKAGE)
        environment, python = [*environment, f"PYTHONPATH={link.parent}"], "python"
    return ["env", *environment, python, "-P", "-m", "seedlens.workflow.job", os.getpid()]
