"""`seedlens clean`: free what the store holds that no current result uses."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from seedlens.pipeline.run import Run
from seedlens.storage.atomic import remove
from seedlens.storage.checksums import files_in
from seedlens.storage.records import Record
from seedlens.storage.store import Store


@dataclass(frozen=True)
class Unused:
    models: list[Record]  # the trainings among them
    paths: list[Path]
    size: int

    def delete(self) -> None:
        for path in self.paths:
            remove(path)


def find_unused(run: Run) -> Unused:
    """All that neither the last run's results use nor the study file would, as it is now."""
    records = run.records
    layout = records.layout
    store = Store(records)
    wanted = [verdict.record for verdict in run.every_verdict]
    used = [record for record in [*map(records.of, records.names()), *wanted] if record]
    stored = {entry: store.record_of(entry.name) for entry in sorted(layout.store.glob("[!.]*"))}
    pending = _pending_trainings(run)
    used += [record for record in stored.values() if record and _may_be_one_of(pending, record)]
    keys = {record.key for record in used}
    entries = [entry for entry in stored if entry.name not in keys]
    jobs = list(filter(None, map(stored.get, entries)))

    # What a removed seed or model left among the results would keep the same bytes on disk.
    checksums = {output.checksum for record in jobs for output in record.outputs}
    names = {output.name for record in used for output in record.outputs}
    left_over = [
        path
        for path in [*layout.weights_on_disk(), *layout.models.glob("*/base")]
        if layout.name_of(path) not in names and records.checksums.of(path) in checksums
    ]
    paths = [*left_over, *entries]
    models = [record for record in jobs if record.script == "train"]
    return Unused(models, paths, _freed_bytes(paths))


def _pending_trainings(run: Run) -> list[dict[str, Any]]:
    """What is sure of each training whose key awaits an earlier step, such as a search that has not finished."""
    searched = {name for name, values in run.plan.study.search if values}
    tasks = [verdict.task for verdict in run.every_verdict if verdict.task.script == "train" and not verdict.has_key]
    return [{name: value for name, value in _traits(task.settings).items() if name not in searched} for task in tasks]


def _may_be_one_of(pending: list[dict[str, Any]], record: Record) -> bool:
    if record.script != "train":
        return False
    traits = _traits(record.settings)
    return any(all(traits.get(name, value) == value for name, value in sure.items()) for sure in pending)


def _traits(settings: dict[str, Any]) -> dict[str, Any]:
    return {"seed": settings["seed"], **settings["recipe"]}


def _freed_bytes(paths: list[Path]) -> int:
    """A file's bytes are freed only with the last of its names."""
    names: dict[int, list[Path]] = {}
    for path in paths:
        for file in (*files_in(part) for part in files_in(path)):
            names.setdefault(file.stat().st_ino, []).append(file)
    states = [(files[0].stat(), len(files)) for files in names.values()]
    return sum(state.st_size for state, count in states if state.st_nlink == count)
