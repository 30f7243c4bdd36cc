"""Run a study as a user would, and time it."""

import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

# Local jobs are forked from one process, so that alone has to load torch to say this.
_WITHOUT_ONEDNN = """
import sys

if "seedlens.pipeline.forking.server" in sys.orig_argv:
    import torch

    torch.backends.mkldnn.enabled = False
"""


class Ran(NamedTuple):
    seconds: float
    said: str


def run_study(study: Path, folder: Path, *targets: str, onednn: bool = True) -> Ran:
    environment = dict(os.environ)
    if not onednn:
        (folder / "sitecustomize.py").write_text(_WITHOUT_ONEDNN)
        environment["PYTHONPATH"] = os.pathsep.join(filter(None, [str(folder.resolve()), os.getenv("PYTHONPATH")]))
    return timed(["-m", "seedlens", "run", str(study), *targets], folder, environment)


def timed(arguments: list[str], folder: Path, environment: dict[str, str]) -> Ran:
    """Run Python in a folder."""
    start = time.perf_counter()
    done = subprocess.run([sys.executable, *arguments], cwd=folder, env=environment, text=True, capture_output=True)
    if done.returncode:
        sys.exit(done.stderr)
    return Ran(time.perf_counter() - start, done.stdout + done.stderr)
