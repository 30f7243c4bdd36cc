"""Finished work that has no record, found before a run can replace it."""

from pathlib import Path

from seedlens.errors import DamagedFile
from seedlens.models.header import training_record
from seedlens.pipeline.survey import Survey
from seedlens.storage.records import Record, Records
from seedlens.storage.store import Store
lazy from seedlens.pipeline.upgrade import results_without_records


def find_unrecorded(records: Records, survey: Survey) -> dict[str, Record]:
    """The jobs that made it, by key."""
    layout = records.layout
    is_from_before_records = layout.root.is_dir() and not layout.contents.exists()
    found = results_without_records(records, survey) if is_from_before_records else []
    known = {output.name for record in found for output in record.outputs}
    for path in layout.weights_on_disk():
        if layout.name_of(path) not in known:
            found += _stray_weights(path, records)
    return {record.key: record for record in found}


def _stray_weights(path: Path, records: Records) -> list[Record]:
    """Weights that were copied in without their record, or whose job was killed before it wrote one."""
    name = records.layout.name_of(path)
    filed = records.of(name)
    if filed and records.is_whole(filed.output(name)):
        return []
    try:
        training = training_record(path)
    except DamagedFile:
        return []
    output = records.describe(name)
    key = training.get("key")
    store = Store(records)
    earlier = [record for record in (filed, key and store.record_of(key)) if record and record.key == key]
    if key and all(record.outputs[0].checksum == output.checksum for record in earlier):
        if store.find(key):
            return []
    elif path.stat().st_nlink > 1:
        return []  # it has another name, so replacing this one destroys nothing
    else:
        key = output.checksum  # which no job will ask for, but `seedlens clean` can list
    settings = {"seed": training.get("seed"), "recipe": training.get("recipe", {})}
    return [Record(key, "train", "", settings, {}, [output], None)]
