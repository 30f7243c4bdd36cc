"""Bring a study's folder in line with a run's verdicts, before its first job.

The steps are in such an order that, wherever the run is killed, nothing is lost and nothing stale has a record.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress

from seedlens.pipeline.outdated import State, Verdict
from seedlens.storage.atomic import PARTIAL, give_usual_mode, remove
from seedlens.storage.checksums import files_in
from seedlens.storage.contents import Contents
from seedlens.storage.records import Record, Records
from seedlens.storage.store import Store


def prepare_folder(records: Records, contents: Contents, found: Iterable[Record], verdicts: Sequence[Verdict]) -> None:
    """`found` are finished jobs that have no record."""
    layout = records.layout
    store = Store(records)
    for leftover in list(layout.root.rglob(f"{PARTIAL}*")):
        remove(leftover)
    for record in found:
        for path in (*files_in(layout.root / output.name) for output in record.outputs):
            with suppress(PermissionError):  # a colleague's file
                give_usual_mode(path)
        store.put(record)
    for name in _no_longer_current(records, contents, verdicts):
        _withdraw(name, records, store)
    contents.save(layout)
    for verdict in verdicts:
        if verdict.state is State.STORED and verdict.record:
            store.restore(verdict.record)
    records.checksums.save()


def _no_longer_current(records: Records, contents: Contents, verdicts: Sequence[Verdict]) -> set[str]:
    """The outdated results. If the study has changed, so may be any that this run's targets do not reach."""
    outdated = {*verdict.task.output_names for verdict in verdicts if verdict.state is not State.CURRENT}
    before = Contents.load_if_whole(records.layout)
    if before and before.fingerprint == contents.fingerprint:
        return outdated
    current = {*verdict.task.output_names for verdict in verdicts if verdict.state is State.CURRENT}
    return set(records.names()) - current


def _withdraw(name: str, records: Records, store: Store) -> None:
    """Stop serving a result. It is in the store already, unless someone has emptied that."""
    record = records.of(name)
    if record and not store.find(record.key) and all(map(records.is_whole, record.outputs)):
        store.put(record)
    records.withdraw(name)
