"""The checksums by which files and settings are recognised."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path

from seedlens.storage.atomic import write_text


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def value_hash(value: object) -> str:
    """The checksum of plain data, whatever the order of its keys."""
    return hashlib.sha256(json.dumps(value, sort_keys=True, default=str).encode()).hexdigest()


def files_in(result: Path) -> list[Path]:
    """The file itself, or those of a folder less the hidden ones, which Snakemake and desktops add."""
    return sorted(result.glob("[!.]*")) if result.is_dir() else [result]


def size_of(result: Path) -> int:
    return sum(path.stat().st_size for path in files_in(result))


class Checksums:
    """Checksums of results, remembered as Git does it: a file is read again only if its number, size or time changed.

    Without that, every run would read all of a study's weights before it could say that it has nothing to do.
    """

    def __init__(self, memory: Path) -> None:
        self._memory = memory
        self._known: dict[str, str] = {}
        with suppress(OSError, ValueError):
            self._known = json.loads(memory.read_bytes())

    def of(self, result: Path) -> str:
        if result.is_dir():
            return value_hash({path.name: self.of(path) for path in files_in(result)})
        state = _state(result)
        if state not in self._known:
            self._known[state] = checksum(result)
        return self._known[state]

    def remember(self, path: Path, known: str) -> None:
        """For a file whose time has changed, and not its content."""
        self._known[_state(path)] = known

    def save(self) -> None:
        write_text(self._memory, json.dumps(self._known))


def _state(path: Path) -> str:
    status = path.stat()
    return f"{status.st_ino} {status.st_size} {status.st_mtime_ns}"
