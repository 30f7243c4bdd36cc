"""Where a run keeps things, from the folder in which it is started."""

from pathlib import Path

from seedlens.storage.layout import Layout

CACHE = Path(".snakemake", "seedlens")  # nothing here is needed after a run has ended


def layout_of(study_name: str) -> Layout:
    return Layout(Path("results", study_name))


def lock_file(study_name: str) -> Path:
    return CACHE / f"{study_name}.lock"
