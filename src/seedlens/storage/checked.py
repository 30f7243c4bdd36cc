"""A study's folder as its readers see it: nothing is served that is damaged, outdated or no longer asked for."""

from collections.abc import Iterable
from pathlib import Path

from seedlens.errors import DamagedFile, InputError
from seedlens.storage.contents import Contents
from seedlens.storage.layout import Layout
from seedlens.storage.parquet import read_details
from seedlens.storage.records import Record, Records
lazy from seedlens.storage.tables import read_table


class CheckedFolder:
    """Every call looks at the folder afresh, since a run may have begun since the last."""

    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self._records = Records(layout)

    def contents(self) -> Contents:
        return Contents.load(self.layout) or _listed_contents(self.layout)

    def is_made(self, path: Path) -> bool:
        """Whether the last run has got as far as this result."""
        if not self.layout.contents.exists():
            return path.exists()
        return self._records.of(self.layout.name_of(path)) is not None

    def checked(self, path: Path) -> Path:
        return self.all_checked([path])[0]

    def all_checked(self, paths: Iterable[Path]) -> list[Path]:
        """The same paths, if each is whole and was made from the results that are there now."""
        paths = list(paths)
        has_records = self.layout.contents.exists()
        followed: dict[str, Record] = {}
        for path in paths:
            name = self.layout.name_of(path)
            record = self._follow(name, followed) if has_records else None
            if has_records and record is None:
                raise InputError(f"{path} is outdated or not made yet: its study's last run did not finish. Run it.")
            if not path.exists():
                raise InputError(f"{path} is missing. Run its study again, which will restore it.")
            if record and not self._records.is_whole(record.output(name)):
                raise DamagedFile(path)
        return paths

    def _follow(self, name: str, followed: dict[str, Record]) -> Record | None:
        """A result's record, if those of its inputs agree with it all the way back to the corpus."""
        if name not in followed:
            record = self._records.of(name)
            if record is None:
                return None
            for input_name, content in record.inputs.items():
                made = self._follow(input_name, followed)
                if made is None or made.output(input_name).content != content:
                    return None
            followed[name] = record
        return followed[name]


def _listed_contents(layout: Layout) -> Contents:
    """What a folder with no records appears to hold. Its tables tell what its last run used from what is left over."""
    tables = sorted(path.stem for path in layout.tables.glob("[!.]*.csv"))
    weights = layout.files(layout.models.glob("*/seed-*.safetensors"))
    seeds = {model: sorted(weights.where(model=model).values("seed")) for model in sorted(weights.values("model"))}
    if "accuracy" in tables:
        accuracy = read_table(layout.table("accuracy"))
        used = set(zip(accuracy["model"], accuracy["seed"], strict=True))
        seeds = {model: [seed for seed in stored if (model, seed) in used] for model, stored in seeds.items()}
        seeds = {model: kept for model, kept in seeds.items() if kept}
    maps = layout.files(sorted(layout.explorer.parent.glob("*/*/seed-*.parquet")))
    latest = max(maps, key=lambda path: path.stat().st_mtime, default=None)
    words = layout.words("test")
    return Contents(
        seeds=seeds,
        methods=maps.values("method"),
        tables=tables,
        language=read_details(words)["language"] if words.exists() else None,
        start_layer=read_details(latest).get("start_layer", 1) if latest else 1,
    )
