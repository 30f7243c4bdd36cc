"""Every job's outputs, kept under the key of all that they depend on, so that no job is done twice.

The files are hard links to the results, and so take no room of their own until a run replaces those.
"""

import errno
import os
import shutil
from pathlib import Path

from seedlens.storage.atomic import partial_path, remove
from seedlens.storage.records import Record, Records

_RECORD = "record.json"


class Store:
    def __init__(self, records: Records) -> None:
        self._records = records
        self._root = records.layout.root
        self.folder = records.layout.store

    def record_of(self, key: str) -> Record | None:
        return Record.load(self.folder / key / _RECORD)

    def find(self, key: str) -> Record | None:
        """The job that is stored under `key`, if all its outputs are whole."""
        record = self.record_of(key)
        if record is None:
            return None
        stored = zip(record.outputs, self.paths(record), strict=True)
        return record if all(output.is_at(path, self._records.checksums) for output, path in stored) else None

    def paths(self, record: Record) -> list[Path]:
        """Outputs are numbered, since a job with the same key may be another model's and so have other names."""
        return [self.folder / record.key / str(number) for number in range(len(record.outputs))]

    def put(self, record: Record) -> None:
        """Keep the outputs that `record` describes, in place of any with its key."""
        entry = self.folder / record.key
        new = partial_path(entry)
        old = partial_path(entry)
        new.mkdir(parents=True)
        try:
            for output, stored in zip(record.outputs, self.paths(record), strict=True):
                link(self._root / output.name, new / stored.name)
            record.save(new / _RECORD)
            if entry.exists():
                entry.rename(old)
            new.rename(entry)
        except OSError as error:
            if error.errno != errno.ENOTEMPTY:  # which means that a twin of this job has just stored the same
                raise
        finally:
            remove(new)
            remove(old)

    def restore(self, record: Record) -> None:
        """Put stored outputs at the names that `record` gives them, and file it."""
        for output, stored in zip(record.outputs, self.paths(record), strict=True):
            path = self._root / output.name
            if not self._records.is_whole(output):
                remove(path)
                path.parent.mkdir(parents=True, exist_ok=True)
                link(stored, path)
                os.utime(path)  # for whoever goes by file times, such as a workflow that includes this one
                if path.is_file():
                    self._records.checksums.remember(path, output.checksum)
        self._records.add(record)


def link(source: Path, target: Path) -> None:
    """Give a file, or each file of a folder, a second name. It is copied on a file system that has no hard links."""
    if source.is_dir():
        target.mkdir()
        for path in source.iterdir():
            link(path, target / path.name)
        return
    try:
        target.hardlink_to(source)
    except OSError:
        shutil.copyfile(source, target)
