"""The workflow's overhead: a study on one core, beside the same scripts and arguments in one process.

The two run at the same time, on a core each, so that whatever else slows the machine slows both.
With --start, it times a job that does nothing but import the libraries, forked and in a new Python.
"""

import argparse
import contextlib
import io
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, replace
from pathlib import Path

from running import timed

from seedlens.pipeline.forking.control import THREAD_VARIABLES, ForkServer
from seedlens.pipeline.job import run_script
from seedlens.pipeline.shell import MEMORY_TUNING, launcher
from seedlens.pipeline.status import judged
from seedlens.pipeline.task import Order, Task
from seedlens.storage.files import Effort

EMPTY_SCRIPT = """
import matplotlib.figure, pandas, sklearn.linear_model, spacy, torch, transformers.modeling_utils

def main(out):
    out.write_text("done")
"""

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("study", type=Path, nargs="?", default=Path(__file__).parents[1] / "config.yaml")
parser.add_argument("--folder", type=Path, help="a new one, to keep the results in")
parser.add_argument("--start", action="store_true", help="time the start of one job, and no study")
parser.add_argument("--replay", action="store_true", help=argparse.SUPPRESS)
args = parser.parse_args()
study = args.study.resolve()


def replay() -> None:
    """Call each job's script in turn, with no record, store or check. The study may have no search."""
    run = judged(study)
    for order in run.orders():
        task = order.task
        if task.script == "base_model":
            model = run.plan.layout.subject_of(Path(order.results, task.output_names[0]))["model"]
            version = run.plan.survey.origins[model].resolved().version  # a dry run does not ask the hub
            order = replace(order, task=replace(task, settings={"version": version}))
        for name in (*part.output_names for part in order.tasks):
            Path(order.results, name).parent.mkdir(parents=True, exist_ok=True)
        with contextlib.redirect_stdout(io.StringIO()):
            run_script(order, threads=1, key="", efforts=dict.fromkeys(task.input_names, Effort(1, 1)))


def on_one_thread(command: list[str], folder: Path) -> float:
    folder.mkdir(parents=True)
    return timed(command, folder, os.environ | MEMORY_TUNING | {"OMP_NUM_THREADS": "1"}).seconds


def tables(folder: Path) -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in folder.glob("results/*/tables/*.csv") if path.stem != "timing"}


def compare(folder: Path) -> None:
    commands = {
        folder / "workflow": ["-m", "seedlens", "run", str(study), "--cores", "1"],
        folder / "process": [str(Path(__file__).resolve()), str(study), "--replay"],
    }
    with ThreadPoolExecutor() as pool:
        workflow, process = pool.map(on_one_thread, commands.values(), commands)
    if tables(folder / "workflow") != tables(folder / "process"):
        sys.exit("The two gave different tables.")
    logs = [log.read_text() for log in folder.glob("workflow/results/*/logs/**/*.log")]
    peak = max(map(int, re.findall(r"processor time and (\d+) MB", "".join(logs))))
    print(f"workflow {workflow:.0f} s, one process {process:.0f} s: {workflow / process - 1:.1%} of overhead")
    print(f"{(workflow - process) / len(logs):.2f} s for each of {len(logs)} jobs, peak {peak} MB, the same tables")


def time_start(folder: Path) -> None:
    (folder / "tables").mkdir()
    (folder / "empty.py").write_text(EMPTY_SCRIPT)
    task = Task("empty", "1", settings={}, inputs={}, outputs={"out": "tables/out.csv"})
    order = Order(task, str(folder), str(folder), unkeyed={}, device="cpu", jobs_per_gpu=1, forced=True)
    options = {"input": json.dumps(asdict(order)), "env": os.environ | dict.fromkeys(THREAD_VARIABLES, "1")}

    def seconds(command: list[str]) -> float:
        start = time.perf_counter()
        subprocess.run([*command, "1"], **options, text=True, stdout=subprocess.DEVNULL, check=True)
        return time.perf_counter() - start

    server = ForkServer()
    first, *later = (seconds(server.launcher()) for _ in range(21))
    print(f"A forked job: {statistics.median(later):.2f} s, the median of {len(later)}; the first took {first:.1f} s")
    print(f"In a new Python: {seconds(launcher(in_conda=False)):.1f} s")


if args.replay:
    replay()
elif args.start:
    with tempfile.TemporaryDirectory() as scratch:
        time_start(Path(scratch))
else:
    with tempfile.TemporaryDirectory() as scratch:
        compare(args.folder or Path(scratch))
