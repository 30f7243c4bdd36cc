"""Run the workflow from any folder."""

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import psutil

from seedlens.errors import InputError
from seedlens.pipeline import progress
from seedlens.pipeline.lock import hold_study
from seedlens.pipeline.places import layout_of, lock_file
from seedlens.pipeline.snakemake_internals import config_changes, has_profile, parse_options, run_snakemake
from seedlens.pipeline.study_file import default_study, read_study, workflow_folder
from seedlens.storage.layout import Layout
from seedlens.storage.records import Records

_OPTIONS_WITH_A_FILE = ("--profile", "--workflow-profile")
_ASKS_FOR_THE_LOG = (
    "verbose",
    "printshellcmds",
    "logger",
    "debug_dag",
    "report",
    "delete_all_output",
    "conda_create_envs_only",
)
_ONLY_INSPECTS = (
    "dryrun",
    "dag",
    "rulegraph",
    "filegraph",
    "d3dag",
    "lint",
    "summary",
    "detailed_summary",
    "unlock",
    "list_rules",
    "list_target_rules",
    "list_changes",
)


class Outcome(NamedTuple):
    succeeded: bool
    report: Path | None = None  # if the whole study was run, or the target `answer`


def launch(arguments: Sequence[str]) -> Outcome:
    """Run a study file with Snakemake's options. Ctrl-C raises KeyboardInterrupt once the jobs have ended."""
    path, given = _split_off_study(arguments)
    given = [_profile(word) if before == "--profile" else word for before, word in pairwise(["", *given])]
    fixed = ["--snakefile", str(workflow_folder() / "Snakefile"), "--configfile", str(path), "--rerun-incomplete"]
    options = parse_options([*fixed, *given])
    study = read_study(path, config_changes(options))
    folder = Path(options.directory or "")
    if options.executor in (None, "local"):
        fixed += _local_limits(options)
    runs_jobs = not any(getattr(options, option) for option in _ONLY_INSPECTS)
    wants_log = any(getattr(options, option) for option in _ASKS_FOR_THE_LOG) or options.quiet is not None
    if runs_jobs:
        hold_study((folder / lock_file(study.name)).resolve())
        fixed.append("--nolock")
    if runs_jobs and not wants_log:
        fixed += ["--logger", progress.register()]

    with progress.noting_interruption():
        if not run_snakemake([*fixed, "--show-failed-logs", *given]):
            return Outcome(succeeded=False)
    layout = Layout(folder / layout_of(study.name).root)
    page = {(): layout.report, ("answer",): layout.answer}.get(tuple(options.targets or ()))
    has_page = runs_jobs and page and Records(layout).of(layout.name_of(page))
    return Outcome(succeeded=True, report=page.resolve() if page and has_page else None)


def _profile(name: str) -> str:
    """One of seedlens's own, unless Snakemake finds another of this name."""
    bundled = workflow_folder() / "profiles" / name.removeprefix("profiles/")
    return str(bundled) if not has_profile(name) and bundled.is_dir() else name


def _split_off_study(arguments: Sequence[str]) -> tuple[Path, list[str]]:
    """The study file, and the other arguments."""
    for place, (before, argument) in enumerate(pairwise(["", *arguments])):
        is_study = argument.lower().endswith((".yaml", ".yml", ".json")) and "=" not in Path(argument).name
        if is_study and not argument.startswith("-") and before not in _OPTIONS_WITH_A_FILE:
            start = place - 1 if before == "--configfile" else place
            return Path(argument), [*arguments[:start], *arguments[place + 1 :]]
    if arguments and not arguments[0].startswith("-"):
        raise InputError(f"{arguments[0]} is not a study file. Give a .yaml file first, then Snakemake's options.")
    return default_study(), list(arguments)


def _local_limits(options: Any) -> list[str]:
    """Use the whole machine and no more, unless the user or a profile says otherwise."""
    cores = [] if options.cores else ["--cores", "all"]
    memory = [] if options.resources else ["--resources", f"mem_mb={int(psutil.virtual_memory().available / 1e6)}"]
    return cores + memory
