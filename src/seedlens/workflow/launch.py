"""Run the workflow from any folder."""

import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

import psutil
from snakemake.cli import args_to_api, parse_args, parse_config
from snakemake.common.configfile import load_configfile
from snakemake.exceptions import WorkflowError

from seedlens.errors import InputError
from seedlens.layout import Layout
from seedlens.workflow.fingerprint import PACKAGE
from seedlens.workflow.plan import results_folder

_OPTIONS_WITH_A_FILE = ("--profile", "--workflow-profile")
_CHOOSES_JOBS = ("targets", "forceall", "forcerun", "force", "until", "omit_from", "touch", "delete_all_output")
_ONLY_INSPECTS = ("dryrun", "dag", "rulegraph", "filegraph", "d3dag", "lint", "summary", "detailed_summary", "unlock")


def workflow_folder() -> Path:
    """The Snakefile is inside an installed wheel, and at the top of a checkout."""
    bundled = PACKAGE / "bundled"
    return bundled if bundled.is_dir() else PACKAGE.parents[1]


def launch(arguments: Sequence[str]) -> tuple[bool, Path | None]:
    """Whether Snakemake succeeded and, if it ran the study, where the report is."""
    study, options = _split_off_study(arguments)
    try:
        config = load_configfile(study)
    except (WorkflowError, UnicodeError, OSError) as error:
        raise InputError(f"Cannot read the study file {study}. {error.__context__ or error}") from None
    fixed = ["--snakefile", workflow_folder() / "Snakefile", "--configfile", study, "--rerun-incomplete"]
    args = parse_args([*map(str, fixed), *options])[1]
    limits = _local_limits() if args.executor in (None, "local") and not args.profile else []

    def snakemake(*targets: str) -> bool:
        parser, parsed = parse_args([*targets, *map(str, fixed), *limits, "--show-failed-logs", *options])
        return args_to_api(parsed, parser)

    runs_jobs = not any(getattr(args, option) for option in _ONLY_INSPECTS)
    # Within one run, a new search would retrain every seed even if its winner stayed the same.
    is_plain = runs_jobs and not any(getattr(args, option) for option in _CHOOSES_JOBS)
    if (config.get("search") and is_plain and not snakemake("searched")) or not snakemake():
        return False, None
    name = str((config | parse_config(args.config)).get("name"))
    report = Path(args.directory or "") / Layout(results_folder(name)).report
    return True, report.resolve() if runs_jobs and report.exists() else None


def _split_off_study(arguments: Sequence[str]) -> tuple[Path, list[str]]:
    for i, argument in enumerate(arguments):
        before = arguments[i - 1] if i else ""
        is_study = argument.lower().endswith((".yaml", ".yml", ".json")) and "=" not in Path(argument).name
        if is_study and not argument.startswith("-") and before not in _OPTIONS_WITH_A_FILE:
            return Path(argument), [*arguments[: i - (before == "--configfile")], *arguments[i + 1 :]]
    if arguments and not arguments[0].startswith("-"):
        raise InputError(f"{arguments[0]} is not a study file. Give a .yaml file first, then Snakemake's options.")
    local = Path("config.yaml")
    return local if local.exists() else workflow_folder() / local, list(arguments)


def _local_limits() -> list[str]:
    """Use the whole machine and no more. Options that the user gives come later, and so override these."""
    limits = [f"mem_mb={int(psutil.virtual_memory().available / 1e6)}"]
    if shutil.which("nvidia-smi"):
        count = "import torch; print(torch.cuda.device_count())"
        if gpus := int(subprocess.check_output([sys.executable, "-c", count])):
            limits.append(f"gpu={gpus}")
    return ["--cores", "all", "--resources", *limits]
