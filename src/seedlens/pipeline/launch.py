"""Run the workflow from any folder."""

import shutil
import subprocess
import sys
from collections.abc import Sequence
from contextlib import nullcontext
from itertools import pairwise
from pathlib import Path
from typing import Any

import psutil
from snakemake.cli import args_to_api, get_profile_dir, parse_args, parse_config
from snakemake.common.configfile import load_configfile
from snakemake.exceptions import WorkflowError
from snakemake.utils import update_config

from seedlens.errors import InputError
from seedlens.pipeline.fingerprint import PACKAGE
from seedlens.pipeline.lock import hold_study
from seedlens.pipeline.plan import lock_file, results_folder
from seedlens.pipeline.progress import progress_display
from seedlens.settings.study import StudySettings
from seedlens.storage.layout import Layout

_OPTIONS_WITH_A_FILE = ("--profile", "--workflow-profile")
_CHOOSES_JOBS = ("targets", "forceall", "forcerun", "force", "until", "omit_from", "touch", "delete_all_output")
_ASKS_FOR_THE_LOG = (
    "verbose",
    "printshellcmds",
    "logger",
    "debug_dag",
    "report",
    "touch",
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


def workflow_folder() -> Path:
    """The Snakefile is inside an installed wheel, and at the top of a checkout."""
    bundled = PACKAGE / "bundled"
    return bundled if bundled.is_dir() else PACKAGE.parents[1]


def default_study() -> Path:
    return next(filter(Path.exists, map(Path, ["config.yaml", "study.yaml"])), workflow_folder() / "config.yaml")


def read_study(path: Path, **changes: Any) -> StudySettings:
    try:
        config = load_configfile(path)
    except (WorkflowError, UnicodeError, OSError) as error:
        raise InputError(f"Cannot read the study file {path}. {error.__context__ or error}") from None
    update_config(config, changes)
    return StudySettings.parse(config, path)


def launch(arguments: Sequence[str]) -> tuple[bool, Path | None]:
    """Whether Snakemake succeeded and, if it ran the study, where the report is."""
    path, options = _split_off_study(arguments)
    options = [_profile(option) if before == "--profile" else option for before, option in pairwise(["", *options])]
    fixed = ["--snakefile", str(workflow_folder() / "Snakefile"), "--configfile", str(path), "--rerun-incomplete"]
    args = parse_args([*fixed, *options])[1]
    study, folder = read_study(path, **parse_config(args.config)), Path(args.directory or "")
    if args.executor in (None, "local"):
        fixed += _local_limits(study.jobs_per_gpu, args)
    if runs_jobs := not any(getattr(args, option) for option in _ONLY_INSPECTS):
        hold_study((folder / lock_file(study.name)).resolve())
        fixed.append("--nolock")
    wants_log = any(getattr(args, option) for option in _ASKS_FOR_THE_LOG) or args.quiet is not None

    def snakemake(*targets: str) -> bool:
        parser, parsed = parse_args([*targets, *fixed, "--show-failed-logs", *options])
        with progress_display() if runs_jobs and not wants_log else nullcontext():
            return args_to_api(parsed, parser)

    # Within one run, a new search would retrain every seed even if its winner stayed the same.
    is_plain = runs_jobs and not any(getattr(args, option) for option in _CHOOSES_JOBS)
    if (study.search.points() and is_plain and not snakemake("searched")) or not snakemake():
        return False, None
    report = folder / Layout(results_folder(study.name)).report
    return True, report.resolve() if runs_jobs and not args.targets and report.exists() else None


def _profile(name: str) -> str:
    """One of seedlens's own, unless Snakemake finds another of this name."""
    bundled = workflow_folder() / "profiles" / name.removeprefix("profiles/")
    return str(bundled) if not get_profile_dir(name) and bundled.is_dir() else name


def _split_off_study(arguments: Sequence[str]) -> tuple[Path, list[str]]:
    for i, argument in enumerate(arguments):
        before = arguments[i - 1] if i else ""
        is_study = argument.lower().endswith((".yaml", ".yml", ".json")) and "=" not in Path(argument).name
        if is_study and not argument.startswith("-") and before not in _OPTIONS_WITH_A_FILE:
            return Path(argument), [*arguments[: i - (before == "--configfile")], *arguments[i + 1 :]]
    if arguments and not arguments[0].startswith("-"):
        raise InputError(f"{arguments[0]} is not a study file. Give a .yaml file first, then Snakemake's options.")
    return default_study(), list(arguments)


def _local_limits(jobs_per_gpu: int, args: Any) -> list[str]:
    """Use the whole machine and no more, unless the user or a profile says otherwise."""
    limits = [f"mem_mb={int(psutil.virtual_memory().available / 1e6)}"]
    if shutil.which("nvidia-smi"):
        count = "import torch; print(torch.cuda.device_count())"
        if gpus := int(subprocess.check_output([sys.executable, "-c", count])):
            limits.append(f"gpu={gpus * jobs_per_gpu}")
    return ([] if args.cores else ["--cores", "all"]) + ([] if args.resources else ["--resources", *limits])
