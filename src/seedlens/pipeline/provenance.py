"""Notice results whose Snakemake records are gone: without those, it takes any existing file to be up to date."""

from dataclasses import dataclass
from pathlib import Path
from uuid import uuid4

from seedlens.errors import InputError


@dataclass(frozen=True)
class Provenance:
    """One random mark, kept both with the results and with the records."""

    results_mark: Path
    records_mark: Path

    def is_intact(self) -> bool:
        marks = {path.read_text() if path.exists() else None for path in (self.results_mark, self.records_mark)}
        return len(marks) == 1 and None not in marks

    def check(self) -> None:
        if self.results_mark.exists() and not self.is_intact():
            raise InputError(
                f"{self.results_mark.parent} was not made with the .snakemake folder that is here, so nothing says "
                "which of its files are outdated. Bring that folder along too; or, if the study has not changed "
                "since, adopt the files with `--forceall --touch`; or rebuild them all with `--forceall`."
            )

    def record(self) -> None:
        if not self.is_intact():
            mark = uuid4().hex
            for path in (self.records_mark, self.results_mark):
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_text(mark)
