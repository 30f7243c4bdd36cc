"""Every use of Snakemake that its documentation does not promise. tests/pipeline/test_snakemake.py holds each one."""

import ast
import base64
import json
import logging
import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import psutil
lazy from snakemake import benchmark, cli
lazy from snakemake.api import SnakemakeApi
lazy from snakemake.common.configfile import load_configfile
lazy from snakemake.jobs import Reason
lazy from snakemake.scheduling.job_scheduler import JobScheduler
lazy from snakemake.settings import types

_STATE = Path(".snakemake")


def _look_again_after(scheduler: Any, delay: float) -> None:
    """Snakemake's way to wake its scheduler, but with one timer at a time.

    It sets a timer whenever it wakes, so each job that ends would add a look at every waiting job, each second, for
    the rest of the run. After a hundred jobs that fills a core.
    """
    if getattr(scheduler, "has_timer", False):
        return

    def wake() -> None:
        scheduler.has_timer = False
        scheduler._open_jobs.release()

    scheduler.has_timer = True
    timer = threading.Timer(delay, wake)
    timer.daemon = True  # or a finished run would wait for it
    timer.start()


class Session:
    """The Snakemake process that is reading our Snakefile, perhaps as one module among others."""

    def __init__(self, workflow: Any) -> None:
        self._workflow = workflow
        self.is_module: bool = not workflow.modifier.is_main_snakefile()
        self.is_main_process: bool = workflow.is_main_process  # and not one that a cluster runs for one job
        self.is_dry_run: bool = workflow.output_settings.dryrun
        self.in_conda = types.DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method
        self.has_own_config = bool(workflow.overwrite_configfiles)
        # A workflow may include ours once for each of several studies.
        self.number: int = getattr(workflow, "seedlens_studies", 0)
        workflow.seedlens_studies = self.number + 1
        JobScheduler._schedule_reevalutation = _look_again_after

    @property
    def config_files(self) -> list[Path]:
        return list(map(Path, self._workflow.configfiles))

    @property
    def cores(self) -> int:
        return self._workflow.resource_settings.cores or 1

    @property
    def runs_jobs(self) -> bool:
        return self._workflow.executor_plugin is not None and not self._workflow.dryrun and not self.only_touches

    @property
    def only_touches(self) -> bool:
        return self._workflow.touch

    @property
    def executor(self) -> str:
        """Its name, as in `--executor`."""
        return self._workflow.executor_plugin.name

    def has_limit(self, resource: str) -> bool:
        return self._workflow.global_resources.get(resource).value is not None

    def limit(self, resource: str, amount: int) -> None:
        """As `--resources` does. It must come before the first job."""
        self._workflow.register_resource(resource, amount)

    def prefer(self, jobs: Iterable[Any], priority: int) -> None:
        """Give these jobs' rules at least this priority. Unlike `--prioritize`, it leaves higher ones ahead."""
        for job in jobs:
            job.rule.priority = max(job.rule.priority, priority)

    def hand_to_cluster_jobs(self, variable: str) -> None:
        """Give them an environment variable in place of the study file, which they would each read again."""
        self._workflow.register_envvars(variable)
        if not self.is_module:
            self._workflow.config_settings.configfiles = []

    def decide_jobs_by(
        self, decide: Callable[[list[Any], set[Any]], Decision], begin: Callable[[list[Any]], None]
    ) -> None:
        """Have `decide` say which jobs run, in place of Snakemake's file times and metadata.

        It gets every job, each after those that it reads from, and the jobs that the user forced.
        `begin` then gets those that the targets need, before any runs. A workflow that includes ours may have a
        checkpoint, after which both are called again, `begin` with the new jobs alone.
        """
        workflow = self._workflow
        build_dag = workflow._build_dag

        def build_and_decide() -> None:
            workflow._build_dag = build_dag
            dag = workflow.dag
            forced_files = set(dag.forcefiles)  # before Snakemake adds those that a killed run left incomplete
            update_needrun = dag.update_needrun
            begun: set[Any] = set()

            def begin_new_jobs() -> None:
                new = [job for job in dag.jobs if job not in begun]
                begun.update(new)
                begin(new)

            async def update_by_decision(**options: Any) -> None:
                jobs = [job for level in dag.toposorted() for job in level if not dag.finished(job)]
                forced = {job for job in jobs if job.rule in dag.forcerules or forced_files.intersection(job.output)}
                decision = decide(jobs, forced)
                _force(dag, decision)
                # Snakemake does not look at a job that has finished.
                dag._finished |= decision.done
                # It skips whatever follows a job that runs, and would never reach what lies beyond a finished one.
                dag.bfs = partial(dag.bfs, stop=decision.done.__contains__)
                await update_needrun(**options)
                del dag.bfs
                dag._finished -= decision.done
                dag._len -= len(decision.done)
                if begun:
                    begin_new_jobs()

            dag.update_needrun = update_by_decision
            build_dag()
            dag.cleanup()  # drops the jobs that lie beyond --until
            begin_new_jobs()

        workflow._build_dag = build_and_decide

    def forget_interruption(self, job: Any) -> None:
        """For a job that had finished when its run was killed, which Snakemake would otherwise keep asking about."""
        if any(_state_file("incomplete", Path(output)).is_file() for output in job.output):
            self._workflow.persistence.cleanup(job)


@dataclass(frozen=True)
class Decision:
    to_run: Mapping[Any, str]  # each with the reason
    done: set[Any]
    restored: set[Any]  # those of `done` whose outputs change


def _force(dag: Any, decision: Decision) -> None:
    class StatedReason(Reason):  # type: ignore[misc]
        def __init__(self, text: str) -> None:
            super().__init__()
            self.text = text

        def __str__(self) -> str:
            return self.text

        def get_names(self) -> list[str]:
            return [self.text]

    for job, reason in decision.to_run.items():
        dag.forcefiles.update(job.output)
        dag._reason[job] = StatedReason(reason)
    for job in decision.restored:
        for reader in dag.depending[job].keys() - decision.done:  # of a workflow that includes ours
            dag.forcefiles.update(reader.output)


def widen_benchmarks(helpers_of: Callable[[list[psutil.Process]], list[psutil.Process]]) -> None:
    """Snakemake's benchmark files measure a job's shell and its descendants. This adds what works for those."""

    class Timer(benchmark.BenchmarkTimer):  # type: ignore[misc]
        def __init__(self, *arguments: Any) -> None:
            super().__init__(*arguments)
            children_of_shell = self.main.children

            def children(recursive: bool) -> list[psutil.Process]:
                own = children_of_shell(recursive=recursive)
                return own + helpers_of([self.main, *own])

            self.main.children = children

    benchmark.BenchmarkTimer = Timer


@dataclass(frozen=True)
class PastJob:
    """What Snakemake noted of a finished job."""

    rule: str
    inputs: list[Path]
    params: list[Any]
    ended: float


def past_job(output: Path) -> PastJob | None:
    """The job that made `output`, if it finished and `.snakemake` has been kept."""
    noted = _state_file("metadata", output)
    if _state_file("incomplete", output).exists():
        return None
    try:
        plain = json.loads(noted.read_bytes())
        params = [ast.literal_eval(param) for param in plain["params"]]
        return PastJob(plain["rule"], list(map(Path, plain["input"])), params, float(plain["endtime"]))
    except OSError, ValueError, KeyError, TypeError:
        return None


def _state_file(kind: str, output: Path) -> Path:
    return _STATE / kind / base64.urlsafe_b64encode(str(output).encode()).decode()


def read_config(path: Path) -> dict[str, Any]:
    """A study file as Snakemake reads it."""
    return load_configfile(path)


def parse_options(words: Sequence[str]) -> Any:
    """Snakemake's command line, with any profile applied, as a namespace of its long options."""
    _, options = cli.parse_args(list(words))
    return options


def config_changes(options: Any) -> dict[str, Any]:
    """What `--config` sets."""
    return cli.parse_config(options.config)


def has_profile(name: str) -> bool:
    return bool(cli.get_profile_dir(name))


def run_snakemake(words: Sequence[str]) -> bool:
    """Run Snakemake's command line in this process, and say whether it succeeded."""
    parser, options = cli.parse_args(list(words))
    return cli.args_to_api(options, parser)


def after_dry_run(snakefile: Path, study_file: Path) -> dict[str, Any]:
    """The Snakefile's globals, once a silent dry run has judged every job."""
    with SnakemakeApi(types.OutputSettings(dryrun=True, log_level_override=logging.WARNING)) as api:
        config = types.ConfigSettings(configfiles=[study_file])
        workflow = api.workflow(types.ResourceSettings(cores=1), config, snakefile=snakefile)
        workflow.dag(types.DAGSettings(force_incomplete=True)).execute_workflow(executor="dryrun")
        return dict(workflow._workflow.globals)
