"""Runs one rule's script: `python -m seedlens.pipeline.job SNAKEMAKE_PID SCRIPT ARGUMENTS`.

It is in no rule's code hash, so nothing here may change a result.
"""

import gc
import os
import resource
import runpy
import sys
import threading
import time

import psutil

from seedlens.errors import InputError


def _die_with(snakemake: psutil.Process) -> None:
    """A job that outlived a killed run would write over the work of the run that resumes it."""
    try:
        while snakemake.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.2)
    finally:
        os._exit(1)


def main() -> None:
    _, pid, *sys.argv = sys.argv
    print(f"Python: {sys.executable}; CUDA_VISIBLE_DEVICES: {os.environ.get('CUDA_VISIBLE_DEVICES')}", flush=True)
    for ancestor in psutil.Process().parents():
        if ancestor.pid == int(pid):
            threading.Thread(target=_die_with, args=[ancestor], daemon=True).start()
    gc.set_threshold(100_000)  # importing torch makes a million objects, and none is garbage
    start = time.perf_counter()
    try:
        runpy.run_path(sys.argv[0], run_name="__main__")
    except (InputError, OSError) as error:
        sys.exit(f"Error: {error}")
    finally:
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
        wall, busy = time.perf_counter() - start, time.process_time()
        print(f"Took {wall:.1f} s, {busy:.1f} s of processor time and {peak:.0f} MB", flush=True)
        gc.freeze()  # nor need they be searched on the way out


if __name__ == "__main__":
    main()
