"""One run of a study, as the Snakefile drives it: judge its jobs, then check and prepare for those that must run."""

import os
import sys
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cached_property
from importlib.metadata import version
from logging import Logger
from pathlib import Path
from typing import Any

from seedlens.errors import InputError
from seedlens.pipeline.folder import prepare_folder
from seedlens.pipeline.forecast import Forecast
from seedlens.pipeline.forking.control import ForkServer
from seedlens.pipeline.gpus import check_slurm_has_gpus, count_gpus
from seedlens.pipeline.lock import hold_study
from seedlens.pipeline.origins import record_commits
from seedlens.pipeline.outdated import FORCED, Judge, State, Verdict
from seedlens.pipeline.ownership import check_owner, owner_for
from seedlens.pipeline.places import CACHE, lock_file
from seedlens.pipeline.plan import Command, Plan, languages_folder
from seedlens.pipeline.snakemake_internals import Decision, Session, widen_benchmarks
from seedlens.pipeline.study_file import as_written
from seedlens.pipeline.survey import Survey
from seedlens.pipeline.task import Order
from seedlens.pipeline.unrecorded import find_unrecorded
from seedlens.storage.checksums import value_hash
from seedlens.storage.contents import Contents
from seedlens.storage.records import Record, Records

_DAMAGED_FILES_NAMED = 5
_ANSWER_PRIORITY = 5  # under that of the quick jobs that can find a fault


@contextmanager
def refusing() -> Iterator[None]:
    """Stop Snakemake with an input error's message alone."""
    try:
        yield
    except (InputError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        raise SystemExit(2) from None


def _leading_to(name: str, commands: Mapping[Any, Command]) -> Iterator[Any]:
    """The jobs that a result waits for. `commands` has each job after those that it reads from."""
    needed = {name}
    for job, command in reversed(list(commands.items())):
        if not needed.isdisjoint(command.output_names):
            needed.update(command.needed_names)
            yield job


def _in_state(state: State, verdicts: Iterable[Verdict]) -> list[Verdict]:
    return [verdict for verdict in verdicts if verdict.state is state]


class Run:
    def __init__(self, session: Session, config: Mapping[str, Any], home: Path, logger: Logger) -> None:
        """`home` is the Snakefile's folder."""
        self._session = session
        self._logger = logger
        self._variable = f"SEEDLENS_SURVEY_{session.number}"
        # A module may be given its settings with no file. Their paths then start from the working folder.
        self._study_file = session.config_files[-1] if session.config_files else Path("config")
        with refusing():
            self.plan = Plan(self._survey(config, home), home, session.in_conda)
        self.records = Records(self.plan.layout)
        self.verdicts: dict[Any, list[Verdict]] = {}  # by Snakemake's job, on each of its tasks
        self._tables: list[str] = []
        self._server: ForkServer | None = None

    def take_charge(self, tables: Iterable[Path]) -> None:
        """From here on, the records say which jobs run. `tables` are all those of the study."""
        self._tables = sorted(path.stem for path in tables)
        if self._session.is_main_process:
            self._session.decide_jobs_by(self._decide, self._begin)

    @property
    def every_verdict(self) -> list[Verdict]:
        return [*verdicts for verdicts in self.verdicts.values()]

    def orders(self) -> list[Order]:
        """One for each job that was judged, after those of the jobs that it reads from."""
        return [job.params.job.order() for job in self.verdicts]

    def end(self) -> None:
        """Spare the next run from reading the weights that this one wrote, whose times Snakemake has changed since."""
        if self._server:
            self._server.stop()
        ran = [verdict.task for verdict in self.every_verdict if verdict.state is State.TO_RUN]
        with suppress(OSError):
            for name in (*task.output_names for task in ran):
                record = self.records.of(name)
                if record and name.endswith(".safetensors"):
                    self.records.checksums.remember(self.plan.layout.root / name, record.output(name).checksum)
            self.records.checksums.save()

    def _survey(self, config: Mapping[str, Any], home: Path) -> Survey:
        if not self._session.is_main_process:
            return Survey.load(Path(os.environ[self._variable]))
        if not self._session.is_module:
            config = as_written(config, self._session.config_files)
        return Survey.take(config, self._study_file, languages_folder(home), download=not self._session.is_dry_run)

    @cached_property
    def _found(self) -> dict[str, Record]:
        return find_unrecorded(self.records, self.plan.survey)

    @cached_property
    def _judge(self) -> Judge:
        if self._session.runs_jobs:
            hold_study(lock_file(self.plan.study.name).resolve())
        check_owner(self.plan.layout, self._study_file)
        return Judge(self.records, self._found)

    def _decide(self, jobs: Sequence[Any], forced: set[Any]) -> Decision:
        commands = {job: job.params.get("job") for job in jobs}
        ours = {job: found for job, found in commands.items() if isinstance(found, Command) and found.plan is self.plan}
        if self._session.only_touches:
            self._logger.warning("--touch does nothing here: results are known by their content, not by their times.")
            return Decision(to_run={}, done=set(ours), restored=set())
        self._session.prefer(_leading_to(self.plan.layout.name_of(self.plan.layout.answer), ours), _ANSWER_PRIORITY)
        to_run = {}
        for job, command in ours.items():
            if job not in self.verdicts:
                with refusing():
                    judge = self._judge.judge
                    self.verdicts[job] = [judge(task, command.awaited, job in forced) for task in command.tasks]
            if due := _in_state(State.TO_RUN, self.verdicts[job]):
                to_run[job] = due[0].reason
        restored = {job for job in ours.keys() - to_run.keys() if _in_state(State.STORED, self.verdicts[job])}
        return Decision(to_run, done=ours.keys() - to_run.keys(), restored=restored)

    def _begin(self, jobs: Sequence[Any]) -> None:
        ours = [job for job in jobs if job in self.verdicts]
        verdicts = [*self.verdicts[job] for job in ours]
        if ours and self._session.runs_jobs:
            with refusing():
                self._start(ours, verdicts)
        elif self._session.is_dry_run:
            self._announce(verdicts, "would be")

    def _start(self, jobs: Sequence[Any], verdicts: Sequence[Verdict]) -> None:
        """All that can refuse the run comes before the first change to its folder."""
        plan = self.plan
        if plan.survey.failed_downloads:
            raise InputError(plan.survey.failed_downloads[0])
        to_run = [job for job in jobs if _in_state(State.TO_RUN, self.verdicts[job])]
        forced = {*found.task.output_names for found in verdicts if found.reason == FORCED}
        plan.survey = replace(plan.survey, forced=plan.survey.forced | forced)
        texts = plan.outline.texts | {"explained": plan.explained_texts}
        forecast = Forecast.of(to_run, plan.costs, texts, self._session.cores)
        forecast.check_disk(plan.layout.root)
        on_gpus = [job for job in to_run if job.resources.get("gpu")]
        if self._session.executor == "slurm":
            check_slurm_has_gpus(on_gpus)

        prepare_folder(self.records, self._contents(), self._found.values(), verdicts)
        self._found.clear()
        record_commits(plan.survey.every_origin, plan.layout)
        for job in set(jobs) - set(to_run):
            self._session.forget_interruption(job)
        self._announce(verdicts, "are")
        if to_run:
            os.environ[self._variable] = str(plan.survey.save(CACHE))
            self._session.hand_to_cluster_jobs(self._variable)
            self._logger.info(str(forecast), extra={"forecast": forecast})
            self._fork_local_jobs()
        if on_gpus and self._session.executor == "local":
            self._limit_gpus()

    def _fork_local_jobs(self) -> None:
        """A cluster's jobs read the Snakefile again, and so get the plain command. Conda's have another Python."""
        if self._server or self._session.in_conda:
            return
        self._server = ForkServer.if_possible()
        if self._server:
            self.plan.launcher = self._server.launcher()
            widen_benchmarks(self._server.jobs_of)

    def _limit_gpus(self) -> None:
        """Start no more jobs than the GPUs have places for. A workflow that includes ours sets its own limits."""
        if self._session.is_module or self._session.has_limit("gpu"):
            return
        gpus = count_gpus(self._server)
        if gpus:
            self._session.limit("gpu", gpus * self.plan.study.jobs_per_gpu)

    def _contents(self) -> Contents:
        study = self.plan.study
        return Contents(
            seeds={model: study.seeds_of(model) for model in study.models},
            methods=study.explain.methods,
            tables=self._tables,
            language=study.language,
            start_layer=study.explain.start_layer,
            contrast=study.explain.contrast,
            owner=owner_for(self._study_file),
            fingerprint=value_hash([self.plan.survey.fingerprint(), version("seedlens")]),
        )

    def _announce(self, verdicts: Collection[Verdict], verb: str) -> None:
        damaged = sorted(name for verdict in verdicts for name in verdict.damaged)
        for name in damaged[:_DAMAGED_FILES_NAMED]:
            self._logger.warning(f"{self.plan.layout.root / name} is damaged: it was cut short or changed.")
        if len(damaged) > _DAMAGED_FILES_NAMED:
            self._logger.warning(f"So are {len(damaged) - _DAMAGED_FILES_NAMED} other results.")
        stored = sum(verdict.state is State.STORED for verdict in verdicts)
        if stored:
            message = f"The results of {stored} job{'s' * (stored > 1)} {verb} kept from an earlier run."
            self._logger.info(message, extra={"notice": True})
