"""`seedlens clean`: free what the store holds that no current result uses."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from seedlens.pipeline.run import Run
from seedlens.storage.atomic import remove
from seedlens.storage.checksums import files_in
from seedlens.storage.contents import Contents
from seedlens.storage.records import Record, Records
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
    used = _used_records(run)
    keys = {record.key for record in used.values()}
    keys |= {verdict.record.key for verdict in run.verdicts.values() if verdict.record}
    entries = [entry for entry in sorted(layout.store.glob("[!.]*")) if entry.name not in keys]
    jobs = [record for entry in entries if (record := store.record_of(entry.name))]

    # What a removed seed or model left among the results would keep the same bytes on disk.
    checksums = {output.checksum for record in jobs for output in record.outputs}
    planned = {*verdict.task.output_names for verdict in run.verdicts.values() if verdict.record}
    left_over = [
        path
        for path in [*layout.weights_on_disk(), *layout.models.glob("*/base")]
        if layout.name_of(path) not in used.keys() | planned and records.checksums.of(path) in checksums
    ]
    paths = [*left_over, *entries]
    models = [record for record in jobs if record.script == "train"]
    return Unused(models, paths, _freed_bytes(paths))


def _used_records(run: Run) -> dict[str, Record]:
    """Those of the study's results, of the last run's models, and of all that these were made from."""
    records = run.records
    waiting = [*verdict.task.output_names for verdict in run.verdicts.values()]
    waiting += _last_runs_weights(records)
    used: dict[str, Record] = {}
    while waiting:
        name = waiting.pop()
        record = None if name in used else records.of(name)
        if record:
            used[name] = record
            waiting += record.inputs
    return used


def _last_runs_weights(records: Records) -> Iterator[str]:
    layout = records.layout
    contents = Contents.load(layout)
    for model, seeds in contents.seeds.items() if contents else ():
        yield from (layout.name_of(layout.weights(model, seed)) for seed in seeds)


def _freed_bytes(paths: list[Path]) -> int:
    """A file's bytes are freed only with the last of its names."""
    names: dict[int, list[Path]] = {}
    for path in paths:
        for file in (*files_in(part) for part in files_in(path)):
            names.setdefault(file.stat().st_ino, []).append(file)
    states = [(files[0].stat(), len(files)) for files in names.values()]
    return sum(state.st_size for state, count in states if state.st_nlink == count)
