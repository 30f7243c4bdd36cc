"""The results that a rule hands to its script, each found by what it is of."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple


class Effort(NamedTuple):
    """What it took to make a result."""

    seconds: float
    peak_mb: float


class File(NamedTuple):
    path: Path
    of: Mapping[str, Any]  # such as {"model": "bert", "seed": 3}; `Layout.subject_of` has the fields
    effort: Effort | None = None


class Files:
    """In the order in which the rule lists them. Iterating gives their paths."""

    def __init__(self, entries: Sequence[File]) -> None:
        self.entries = entries

    def __iter__(self) -> Iterator[Path]:
        return (file.path for file in self.entries)

    def __len__(self) -> int:
        return len(self.entries)

    def where(self, **wanted: object) -> Files:
        """Those of one model, method, seed and so on."""
        return Files([file for file in self.entries if wanted.items() <= file.of.items()])

    def one(self, **wanted: object) -> Path:
        """The only file that is of `wanted`."""
        paths = list(self.where(**wanted))
        if len(paths) != 1:
            raise LookupError(f"The rule declares {len(paths)} files of {wanted}, and its script needs one.")
        return paths[0]

    def by(self, field: str) -> dict[Any, Path]:
        """Each file under its value for `field`, which must tell them apart."""
        paths = {file.of[field]: file.path for file in self.entries}
        if len(paths) < len(self.entries):
            raise LookupError(f"Several of the rule's files have the same {field}.")
        return paths

    def of_seeds(self, seeds: Sequence[int], **wanted: object) -> list[Path]:
        """The file of each of these seeds, in their order."""
        paths = self.where(**wanted).by("seed")
        return [paths[seed] for seed in seeds]

    def values(self, field: str) -> list[Any]:
        """Each distinct value of `field`, such as every model's name."""
        return list(dict.fromkeys(file.of[field] for file in self.entries))
