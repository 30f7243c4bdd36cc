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

from seedlens.pipeline.shell import MEMORY_TUNING

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("study", type=Path, nargs="?", default=Path(__file__).parents[1] / "config.yaml")
parser.add_argument("--folder", type=Path, help="a new one, to keep the results in")
parser.add_argument("--replay", action="store_true", help=argparse.SUPPRESS)
args = parser.parse_args()
run = [sys.executable, "-m", "seedlens", "run", str(args.study.resolve()), "--cores", "1"]


def replay(planned: str) -> None:
    """A dry run lists the jobs in an order that works."""
    for job in re.split(r"^(?:local)?rule \w+:$", planned, flags=re.MULTILINE)[1:]:
        if call := re.search(r"seedlens\.workflow\.job \d+ (.*?)( > \S+ 2>&1)?$", job, re.MULTILINE):
            outputs = re.findall(r"output: (.*)", job)[0].split(", ")
            for path in outputs:
                Path(path).parent.mkdir(parents=True, exist_ok=True)
            sys.argv = [outputs[0] if ".just-trained" in word else word for word in shlex.split(call[1])]
            try:
                with contextlib.redirect_stdout(io.StringIO()):
                    runpy.run_path(sys.argv[0])
            except SystemExit as ended:
                if ended.code:
                    raise


def timed(command: list[str], folder: Path, given: str) -> float:
    environment = os.environ | MEMORY_TUNING | {"OMP_NUM_THREADS": "1"}
    start = time.perf_counter()
    done = subprocess.run(command, cwd=folder, input=given, text=True, env=environment, capture_output=True)
    if done.returncode:
        sys.exit(done.stderr)
    return time.perf_counter() - start


def tables(folder: Path) -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in folder.glob("results/*/tables/*.csv") if path.stem != "timing"}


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
        logs = [log.read_text() for log in folders[0].glob("results/*/logs/**/*.log")]
        peak = max(map(int, re.findall(r"processor time and (\d+) MB", "".join(logs))))
        print(f"workflow {workflow:.0f} s, one process {process:.0f} s: {workflow / process - 1:.1%} of overhead")
        same = "the same" if tables(folders[0]) == tables(folders[1]) else "DIFFERENT"
        print(f"{(workflow - process) / len(logs):.2f} s for each of {len(logs)} jobs, peak {peak} MB, {same} tables")
