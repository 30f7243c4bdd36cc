"""What each result was made from, kept beside the results so that it travels with them."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Self

from seedlens.errors import DamagedFile
from seedlens.storage.checksums import Checksums, size_of
from seedlens.storage.content import content_hash
from seedlens.storage.files import Effort
from seedlens.storage.formats import read_stamped, write_stamped
from seedlens.storage.layout import Layout

_SUFFIX = ".record"


@dataclass(frozen=True)
class Output:
    name: str  # its path within the study's folder
    size: int
    checksum: str
    content: str

    def is_at(self, path: Path, checksums: Checksums) -> bool:
        """Whether `path` holds this result, whole."""
        return path.exists() and size_of(path) == self.size and checksums.of(path) == self.checksum


@dataclass(frozen=True)
class Record:
    """One finished job."""

    key: str  # the hash of all that its outputs depend on
    script: str
    version: str  # a revision or a hash of code
    settings: dict[str, Any]
    inputs: dict[str, str]  # the content hash of each, by name
    outputs: Sequence[Output]
    effort: Effort | None

    def output(self, name: str) -> Output:
        return next(output for output in self.outputs if output.name == name)

    def save(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_stamped(path, asdict(self))

    @classmethod
    def load(cls, path: Path) -> Self | None:
        """None if it is absent or damaged, since either way it vouches for nothing."""
        try:
            plain = read_stamped(path)
        except FileNotFoundError, DamagedFile:
            return None
        plain["outputs"] = [Output(**output) for output in plain["outputs"]]
        plain["effort"] = plain["effort"] and Effort(*plain["effort"])
        return cls(**plain)


class Records:
    """The records of one study's folder. A job's record is filed under the name of each of its outputs."""

    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.checksums = Checksums(layout.records / "checksums.json")

    def of(self, name: str) -> Record | None:
        return Record.load(self._path(name))

    def add(self, record: Record) -> None:
        for output in record.outputs:
            record.save(self._path(output.name))

    def withdraw(self, name: str) -> None:
        self._path(name).unlink(missing_ok=True)

    def names(self) -> Iterator[str]:
        """Every result that has a record."""
        for path in self.layout.records.rglob(f"[!.]*{_SUFFIX}"):
            yield path.relative_to(self.layout.records).as_posix().removesuffix(_SUFFIX)

    def describe(self, name: str) -> Output:
        """A result as it is now on disk."""
        path = self.layout.root / name
        checksum = self.checksums.of(path)
        return Output(name, size_of(path), checksum, content_hash(path, name, checksum))

    def is_whole(self, output: Output) -> bool:
        return output.is_at(self.layout.root / output.name, self.checksums)

    def _path(self, name: str) -> Path:
        return self.layout.records / f"{name}{_SUFFIX}"
