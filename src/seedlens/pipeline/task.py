"""One job of a study, as plain data."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from seedlens.storage.checksums import value_hash
from seedlens.storage.files import Effort
from seedlens.storage.records import Output, Record

# A rule's files under their names there: one result or a list, each by its path within the study's folder.
type Declared = dict[str, str | list[str]]


@dataclass(frozen=True)
class Task:
    """All that a job's results depend on, and where they go."""

    script: str
    version: str
    settings: dict[str, Any]
    inputs: Declared
    outputs: Declared

    @property
    def input_names(self) -> list[str]:
        return list(_flattened(self.inputs))

    @property
    def output_names(self) -> list[str]:
        return list(_flattened(self.outputs))

    def key(self, contents: Mapping[str, str]) -> str:
        """The hash that its results are stored under. `contents` has each input's content hash.

        Only files in lists count by their paths, so that a model that is renamed or listed twice trains once.
        Changing how this is computed would retrain every user's models.
        """
        inputs = {
            role: contents[names] if isinstance(names, str) else [(name, contents[name]) for name in names]
            for role, names in self.inputs.items()
        }
        outputs = {role: None if isinstance(names, str) else names for role, names in self.outputs.items()}
        return value_hash([self.script, self.version, self.settings, inputs, outputs])

    def record(self, contents: Mapping[str, str], outputs: list[Output], effort: Effort | None) -> Record:
        inputs = {name: contents[name] for name in self.input_names}
        return Record(self.key(contents), self.script, self.version, self.settings, inputs, outputs, effort)

    def record_from(self, stored: Record, contents: Mapping[str, str]) -> Record:
        """Its record, if it takes the outputs of a stored job that has its key."""
        outputs = [
            Output(name, output.size, output.checksum, output.content)
            for name, output in zip(self.output_names, stored.outputs, strict=True)
        ]
        return self.record(contents, outputs, stored.effort)


@dataclass(frozen=True)
class Order:
    """What the process that does a task is told."""

    task: Task
    results: str  # the study's folder
    scripts: str  # the folder of scripts
    unkeyed: dict[str, Any]  # arguments that cannot change the results, such as where the corpus is
    device: str
    jobs_per_gpu: int
    forced: bool  # to be done even if it is stored
    alongside: Sequence[Task] = ()  # other tasks with the same script and inputs, which share work with this one
    reusable: str | None = None  # another job's result, part of which this one would otherwise compute again

    @property
    def tasks(self) -> list[Task]:
        return [self.task, *self.alongside]

    @property
    def script(self) -> Path:
        return Path(self.scripts, f"{self.task.script}.py")


def _flattened(declared: Declared) -> Iterator[str]:
    for role in sorted(declared):
        names = declared[role]
        yield from [names] if isinstance(names, str) else names
