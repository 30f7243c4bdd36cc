"""Show a run as progress and the time left. Snakemake's own log still goes to its file, whole."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn
from snakemake.logging import logger
from snakemake_interface_logger_plugins.common import LogEvent

from seedlens.drawing.durations import duration
from seedlens.drawing.terminal import printable
from seedlens.pipeline.forecast import Forecast

_TRUST_SECONDS = 30  # the forecast weighs as much as this much finished work
_SECONDS_BETWEEN_LINES = 30
_ECHOES_OF_A_FAILURE = (
    "RuleException",
    "Exiting because",
    "Shutting down",
    "At least one job",
    "WorkflowError:\nAt least",
)


class _Display:
    def __init__(self) -> None:
        self._console = Console(stderr=True, soft_wrap=True, markup=False, highlight=False, emoji=False)
        self.bars = Progress(TextColumn("{task.description}"), BarColumn(), MofNCompleteColumn(), console=self._console)
        self._forecast: Forecast | None = None
        self._started: dict[int, float] = {}
        self._took: dict[int, float] = {}
        self._failed: set[int] = set()
        self._last_line = time.monotonic()

    def keeps(self, record: logging.LogRecord) -> bool:
        """Whether Snakemake should print this itself."""
        event, details, message = getattr(record, "event", None), vars(record), str(record.msg)
        if "forecast" in details:
            self._begin(details["forecast"])
        elif event == LogEvent.JOB_INFO:
            self._started[details["jobid"]] = time.monotonic()
        elif event == LogEvent.JOB_FINISHED:
            self._finish(details["job_id"])
        elif event == LogEvent.JOB_ERROR:
            self._fail(details)
        elif message.startswith("Nothing to be done"):
            self._console.print("Nothing to be done: every result is up to date.")
        elif record.levelno >= logging.WARNING and "Shell command" not in message:
            return not message.lstrip().startswith(_ECHOES_OF_A_FAILURE)
        return False

    def _begin(self, forecast: Forecast) -> None:
        self._console.print(str(forecast))
        self._forecast = forecast
        self._tasks = {stage: self.bars.add_task(stage, total=n) for stage, n in forecast.jobs_by_stage().items()}
        self._all = self.bars.add_task("All", total=len(forecast.stages))
        if self._console.is_terminal:
            self.bars.start()

    def _finish(self, job: int) -> None:
        if not (forecast := self._forecast) or job not in forecast.stages:
            return
        now = time.monotonic()
        self._took[job] = now - self._started.pop(job, now)
        left = f"about {duration(self._seconds_left(forecast, now))} left"
        self.bars.advance(self._tasks[forecast.stages[job]])
        self.bars.update(self._all, advance=1, description=f"All, {left}")
        if not self._console.is_terminal and now - self._last_line > _SECONDS_BETWEEN_LINES:
            stages = (f"{task.description.lower()} {task.completed:.0f}/{task.total}" for task in self.bars.tasks[:-1])
            self._console.print(f"Done: {', '.join(stages)}; {left}.")
            self._last_line = now

    def _seconds_left(self, forecast: Forecast, now: float) -> float:
        expected = sum(forecast.seconds[job] for job in self._took)
        pace = (_TRUST_SECONDS + sum(self._took.values())) / (_TRUST_SECONDS + expected)
        waiting = (job for job in forecast.seconds if job not in self._took)
        left = [max(0, pace * forecast.seconds[job] - (now - self._started.get(job, now))) for job in waiting]
        return max([sum(left) / min(forecast.cores, len(self._started) + 1), *left])

    def _fail(self, details: dict[str, Any]) -> None:
        """Snakemake reports each failure twice: at once, and as it stops."""
        if self._started.pop(details["jobid"], None) is None and details["jobid"] in self._failed:
            return
        self._failed.add(details["jobid"])
        logs = [Path(log) for log in details["log"] if Path(log).is_file()]
        lines = logs[0].read_text(errors="replace").strip().splitlines()[1:] if logs else []
        cause = next((line for line in reversed(lines) if "Error" in line and not line.startswith(" ")), None)
        cause = cause or details.get("rule_msg") or "It was stopped, perhaps for lack of memory or disk."
        self._console.print(printable(f"The step {details['rule_name']} failed. {cause}"), style="red")
        for log in logs:
            self._console.print(f"Its log is {log}")


@contextmanager
def progress_display() -> Iterator[None]:
    display = _Display()

    def attach(record: logging.LogRecord) -> bool:
        # Snakemake replaces its logger's handlers when it starts, but keeps the logger's filters.
        for handler in logger.handlers:
            if handler.name == "DefaultStreamHandler" and display.keeps not in handler.filters:
                handler.filters.insert(0, display.keeps)
        return True

    logging.raiseExceptions = False  # on a full disk, each line that the log file loses would print a traceback
    logger.addFilter(attach)
    try:
        yield
    finally:
        logger.removeFilter(attach)
        if display.bars.live.is_started:
            display.bars.stop()
