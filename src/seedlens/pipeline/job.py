"""Does one job: `python -m seedlens.pipeline.job SNAKEMAKE_PID THREADS`, with its order as JSON on standard input.

It is in no job's key, so nothing here may change a result.
"""

import gc
import inspect
import json
import os
import resource
import runpy
import signal
import sys
import threading
import time
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import psutil
lazy from pydantic import TypeAdapter

from seedlens.errors import DamagedFile, InputError
from seedlens.models.machine import Machine
from seedlens.pipeline.task import Declared, Order, Task
from seedlens.storage.checksums import size_of
from seedlens.storage.files import Effort, File, Files
from seedlens.storage.layout import Layout
from seedlens.storage.records import Record, Records
from seedlens.storage.steps import counting
from seedlens.storage.store import Store

GC_THRESHOLD = 100_000  # importing torch makes a million objects, and none is garbage
# What each long job counts as it goes.
_COUNTED = frozendict(
    train="step", search="step", explain="map", class_maps="map", key_sets="key set", faithfulness="text"
)


def carry_out(order: Order, threads: int) -> None:
    """Link each task's results from the store if they are there, and otherwise make and store them."""
    records = Records(Layout(Path(order.results)))
    store = Store(records)
    made_by = {name: _input_record(records, name) for name in order.task.input_names}
    contents = {name: record.output(name).content for name, record in made_by.items()}
    to_do = []
    for task in order.tasks:
        stored = None if order.forced else store.find(task.key(contents))
        if stored:
            store.restore(task.record_from(stored, contents))
        else:
            to_do.append(task)
    if not to_do:
        print("Its results were in the store.")
        return

    start = time.perf_counter()
    efforts = {name: record.effort for name, record in made_by.items()}
    run_script(replace(order, task=to_do[0], alongside=to_do[1:]), threads, to_do[0].key(contents), efforts)
    effort = Effort((time.perf_counter() - start) / len(to_do), _peak_mb())
    for task in to_do:
        keep_outputs(task, contents, records, effort)


def run_script(order: Order, threads: int, key: str, efforts: Mapping[str, Effort | None]) -> None:
    """Call the script's `main` with its files and settings, which take the types that it gives them.

    A `main` that can do several tasks at once has the argument `parts`, which gets what it does not name of each.
    """
    main = runpy.run_path(str(order.script))["main"]
    parameters = inspect.signature(main).parameters
    layout = Layout(Path(order.results))
    files = _located(order.task.inputs | order.task.outputs, layout, efforts)
    settings = order.task.settings | order.unkeyed
    if "parts" in parameters:
        parts = [_located(task.outputs, layout, efforts) | task.settings | order.unkeyed for task in order.tasks]
        files = {name: value for name, value in files.items() if name in parameters}
        settings = {name: value for name, value in settings.items() if name in parameters} | {"parts": parts}
    typed = {name: TypeAdapter(parameters[name].annotation).validate_python(value) for name, value in settings.items()}
    offered = {
        "machine": Machine(order.device, threads, order.jobs_per_gpu),
        "key": key,
        "reusable": order.reusable and layout.root / order.reusable,
    }
    with counting(_COUNTED.get(order.task.script)):
        main(**files, **typed, **{name: value for name, value in offered.items() if name in parameters})


def keep_outputs(task: Task, contents: Mapping[str, str], records: Records, effort: Effort | None) -> None:
    """Store and record what a task has just written."""
    record = task.record(contents, [records.describe(name) for name in task.output_names], effort)
    Store(records).put(record)
    records.add(record)


def _input_record(records: Records, name: str) -> Record:
    """Planning has checked each input's checksum, so its size is enough to notice an accident since then."""
    record = records.of(name)
    path = records.layout.root / name
    if record is None:
        raise InputError(f"{path} has no record of what it was made from. Run the same command again.")
    if size_of(path) != record.output(name).size:
        raise DamagedFile(path)
    return record


def _located(declared: Declared, layout: Layout, efforts: Mapping[str, Effort | None]) -> dict[str, Path | Files]:
    def file(name: str) -> File:
        path = layout.root / name
        return File(path, layout.subject_of(path), efforts.get(name))

    return {
        role: layout.root / names if isinstance(names, str) else Files([file(name) for name in names])
        for role, names in declared.items()
    }


def _peak_mb() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def die_with(snakemake: psutil.Process) -> None:
    """A job that outlived a killed run would write over the work of the run that resumes it."""

    def watch() -> None:
        try:
            while snakemake.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.2)
        finally:
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def read_order(text: str) -> Order:
    plain = json.loads(text)
    alongside = [Task(**task) for task in plain["alongside"]]
    return Order(**plain | {"task": Task(**plain["task"]), "alongside": alongside})


def do_job(order: str, threads: int, forked: bool = False) -> None:
    """Carry out an order given as JSON, between the first and the last line of its log."""
    python = f"{sys.executable}, forked" if forked else sys.executable
    print(f"Python: {python}; CUDA_VISIBLE_DEVICES: {os.environ.get('CUDA_VISIBLE_DEVICES')}", flush=True)
    gc.set_threshold(GC_THRESHOLD)
    start = time.perf_counter()
    try:
        carry_out(read_order(order), threads)
    except (InputError, OSError) as error:
        sys.exit(f"Error: {error}")
    except KeyboardInterrupt:
        print("Interrupted.")
        sys.exit(128 + signal.SIGINT)
    finally:
        wall = time.perf_counter() - start
        print(f"Took {wall:.1f} s, {time.process_time():.1f} s of processor time and {_peak_mb():.0f} MB", flush=True)
        if "triton" not in sys.modules:  # which would fill the log with its objects, as leaks
            gc.freeze()  # nor need they be searched on the way out


def main() -> None:
    snakemake_pid, threads = map(int, sys.argv[1:])
    for ancestor in psutil.Process().parents():
        if ancestor.pid == snakemake_pid:
            die_with(ancestor)
    do_job(sys.stdin.read(), threads)


if __name__ == "__main__":
    main()
