"""The shell words that start a job."""

import os
import sys
from contextlib import suppress

from seedlens.pipeline.fingerprint import PACKAGE
from seedlens.pipeline.places import CACHE

# By default glibc hands large blocks back at once, so that each batch faults its memory in again, 4 kB at a time.
MEMORY_TUNING = {
    "MALLOC_MMAP_THRESHOLD_": str(2**25),
    "MALLOC_TRIM_THRESHOLD_": str(2**36),
    "GLIBC_TUNABLES": "glibc.malloc.hugetlb=1",
}


def launcher(in_conda: bool) -> list[str]:
    """The command that runs `job.py`, in this Python or in that of the job's conda environment."""
    environment = dict(MEMORY_TUNING)
    python = sys.executable
    if in_conda:
        # The environment has the libraries. It gets seedlens alone, and not the folder that seedlens is installed in.
        link = CACHE / f"path-{PACKAGE.stat().st_ino}" / PACKAGE.name
        link.parent.mkdir(parents=True, exist_ok=True)
        with suppress(FileExistsError):
            link.symlink_to(PACKAGE)
        environment["PYTHONPATH"] = str(link.parent)
        python = "python"
    assignments = [f"{name}={value}" for name, value in environment.items()]
    return ["env", *assignments, python, "-P", "-m", "seedlens.pipeline.job", str(os.getpid())]
