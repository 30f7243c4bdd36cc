"""The workflow's overhead: a study on one core, beside the same scripts and arguments in one process.

The two run at the same time, on a core each, so that whatever else slows the machine slows both.
"""

import argparse
import contextlib
import io
import os
import re
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from seedlens.pipeline.job import run_script
from seedlens.pipeline.shell import MEMORY_TUNING
from seedlens.pipeline.status import judged
from seedlens.storage.files import Effort

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("study", type=Path, nargs="?", default=Path(__file__).parents[1] / "config.yaml")
parser.add_argument("--folder", type=Path, help="a new one, to keep the results in")
parser.add_argument("--replay", action="store_true", help=argparse.SUPPRESS)
args = parser.parse_args()
study = args.study.resolve()


def replay() -> None:
    """Call each job's script in turn, with no record, store or check. The study may have no search."""
    run = judged(study)
    run.plan.survey = run.plan.survey.with_hub_models()
    for order in run.orders():
        task = order.task
        if task.script == "base_model":
            model = run.plan.layout.subject_of(Path(order.results, task.output_names[0]))["model"]
            order = replace(order, task=replace(task, settings={"version": run.plan.survey.origins[model].version}))
        for name in task.output_names:
            Path(order.results, name).parent.mkdir(parents=True, exist_ok=True)
        with contextlib.redirect_stdout(io.StringIO()):
            run_script(order, threads=1, key="", efforts=dict.fromkeys(task.input_names, Effort(1, 1)))


def timed(command: list[str], folder: Path) -> float:
    folder.mkdir(parents=True)
    environment = os.environ | MEMORY_TUNING | {"OMP_NUM_THREADS": "1"}
    start = time.perf_counter()
    done = subprocess.run([sys.executable, *command], cwd=folder, text=True, env=environment, capture_output=True)
    if done.returncode:
        sys.exit(done.stderr)
    return time.perf_counter() - start


def tables(folder: Path) -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in folder.glob("results/*/tables/*.csv") if path.stem != "timing"}


def compare(folder: Path) -> None:
    commands = {
        folder / "workflow": ["-m", "seedlens", "run", str(study), "--cores", "1"],
        folder / "process": [str(Path(__file__).resolve()), str(study), "--replay"],
    }
    with ThreadPoolExecutor() as pool:
        workflow, process = pool.map(timed, commands.values(), commands)
    if tables(folder / "workflow") != tables(folder / "process"):
        sys.exit("The two gave different tables.")
    logs = [log.read_text() for log in folder.glob("workflow/results/*/logs/**/*.log")]
    peak = max(map(int, re.findall(r"processor time and (\d+) MB", "".join(logs))))
    print(f"workflow {workflow:.0f} s, one process {process:.0f} s: {workflow / process - 1:.1%} of overhead")
    print(f"{(workflow - process) / len(logs):.2f} s for each of {len(logs)} jobs, peak {peak} MB, the same tables")


if args.replay:
    replay()
else:
    with tempfile.TemporaryDirectory() as scratch:
        compare(args.folder or Path(scratch))
