"""The workflow's overhead: a study on one core, beside the same scripts and arguments in one process.

The two run at the same time, on a core each, so that whatever else slows the machine slows both.
"""

import argparse
import contextlib
import io
import os
import re
import runpy
import shlex
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("study", type=Path, nargs="?", default=Path(__file__).parents[1] / "config.yaml")
parser.add_argument("--replay", action="store_true", help=argparse.SUPPRESS)
parser.add_argument("--folder", type=Path, help="to keep the results in")
args = parser.parse_args()
run = [sys.executable, "-m", "seedlens", "run", str(args.study.resolve()), "--cores", "1"]


def replay(planned: str) -> None:
    """A dry run lists the jobs in an order that works."""
    for job in re.split(r"^rule \w+:$", planned, flags=re.MULTILINE)[1:]:
        outputs = re.search(r"output: (.*)", job)
        for path in outputs[1].split(", ") if outputs else ():
            Path(path).parent.mkdir(parents=True, exist_ok=True)
        if call := re.search(r"seedlens\.workflow\.job \d+ (.*?)( > \S+ 2>&1)?$", job, re.MULTILINE):
            sys.argv = [outputs[1] if ".just-trained" in word else word for word in shlex.split(call[1])]
            with contextlib.suppress(SystemExit), contextlib.redirect_stdout(io.StringIO()):
                runpy.run_path(sys.argv[0])


def timed(command: list[str], folder: Path, given: str) -> float:
    one_thread = {"OMP_NUM_THREADS": "1", "MALLOC_MMAP_THRESHOLD_": "33554432", "MALLOC_TRIM_THRESHOLD_": "1073741824"}
    start = time.perf_counter()
    subprocess.run(command, cwd=folder, input=given, text=True, env=os.environ | one_thread, check=True)
    took = time.perf_counter() - start
    assert list(folder.glob("results/*/report.html"))
    return took


if args.replay:
    replay(sys.stdin.read())
else:
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor() as pool:
        folders = [(args.folder or Path(scratch)) / name for name in ("workflow", "process")]
        for folder in folders:
            folder.mkdir(parents=True)
        planned = subprocess.check_output([*run, "-n", "-p"], cwd=folders[1], text=True)
        replayed = [sys.executable, str(Path(__file__).resolve()), "--replay"]
        workflow, process = pool.map(timed, [run, replayed], folders, ["", planned])
    print(f"workflow {workflow:.0f} s, one process {process:.0f} s: {workflow / process - 1:.1%} of overhead")
