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
from pathlib import Path
from typing import Any

import psutil
lazy from pydantic import TypeAdapter

from seedlens.errors import DamagedFile, InputError
from seedlens.models.machine import Machine
from seedlens.pipeline.task import Declared, Order, Task
from seedlens.storage.checksums import size_of
from seedlens.storage.files import Effort, File, Files
from seedlens.storage.layout import Layout
from seedlens.storage.records import Record, Records
from seedlens.storage.store import Store


def carry_out(order: Order, threads: int) -> None:
    """Link the job's results from the store if they are there, and otherwise make and store them."""
    task = order.task
    records = Records(Layout(Path(order.results)))
    store = Store(records)
    made_by = {name: _input_record(records, name) for name in task.input_names}
    contents = {name: record.output(name).content for name, record in made_by.items()}
    key = task.key(contents)
    stored = None if order.forced else store.find(key)
    if stored:
        print("Its results were in the store.")
        store.restore(task.record_from(stored, contents))
        return

    start = time.perf_counter()
    files = _located(task.inputs | task.outputs, records.layout, made_by)
    offered = {"machine": Machine(order.device, threads, order.jobs_per_gpu), "key": key}
    _call_script(Path(order.scripts, f"{task.script}.py"), files, task.settings | order.unkeyed, offered)
    effort = Effort(time.perf_counter() - start, _peak_mb())
    record = task.record(contents, [records.describe(name) for name in task.output_names], effort)
    store.put(record)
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


def _located(declared: Declared, layout: Layout, made_by: Mapping[str, Record]) -> dict[str, Path | Files]:
    def file(name: str) -> File:
        path = layout.root / name
        return File(path, layout.subject_of(path), made_by[name].effort if name in made_by else None)

    return {
        role: layout.root / names if isinstance(names, str) else Files([file(name) for name in names])
        for role, names in declared.items()
    }


def _call_script(
    script: Path, files: dict[str, Path | Files], settings: dict[str, Any], offered: dict[str, Any]
) -> None:
    """Settings take the types that `main` gives them. It gets those of `offered` that it names."""
    main = runpy.run_path(str(script))["main"]
    parameters = inspect.signature(main).parameters
    typed = {name: TypeAdapter(parameters[name].annotation).validate_python(value) for name, value in settings.items()}
    main(**files, **typed, **{name: value for name, value in offered.items() if name in parameters})


def _peak_mb() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def _die_with(snakemake: psutil.Process) -> None:
    """A job that outlived a killed run would write over the work of the run that resumes it."""
    try:
        while snakemake.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.2)
    finally:
        os._exit(1)


def read_order(text: str) -> Order:
    plain = json.loads(text)
    return Order(**plain | {"task": Task(**plain["task"])})


def main() -> None:
    snakemake_pid, threads = map(int, sys.argv[1:])
    print(f"Python: {sys.executable}; CUDA_VISIBLE_DEVICES: {os.environ.get('CUDA_VISIBLE_DEVICES')}", flush=True)
    for ancestor in psutil.Process().parents():
        if ancestor.pid == snakemake_pid:
            threading.Thread(target=_die_with, args=[ancestor], daemon=True).start()
    gc.set_threshold(100_000)  # importing torch makes a million objects, and none is garbage
    start = time.perf_counter()
    try:
        carry_out(read_order(sys.stdin.read()), threads)
    except (InputError, OSError) as error:
        sys.exit(f"Error: {error}")
    except KeyboardInterrupt:
        print("Interrupted.")
        sys.exit(128 + signal.SIGINT)
    finally:
        wall = time.perf_counter() - start
        print(f"Took {wall:.1f} s, {time.process_time():.1f} s of processor time and {_peak_mb():.0f} MB", flush=True)
        gc.freeze()  # nor need they be searched on the way out


if __name__ == "__main__":
    main()
