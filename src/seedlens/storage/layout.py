"""Where each file of a results folder lives. The defaults are Snakemake's wildcards."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from seedlens.storage.files import File, Files

FIGURE_FORMATS = ("png", "pdf", "svg")
# In place of a method's name, in the paths of jobs that are planned before the verdict says which method they follow.
# No method can have this name.
FOLLOWED = "@verdict"
_NUMBERED = ("seed", "place")


@dataclass(frozen=True)
class Layout:
    root: Path

    @property
    def report(self) -> Path:
        return self.root / "report.html"

    @property
    def answer(self) -> Path:
        return self.root / "answer.html"

    @property
    def verdict(self) -> Path:
        return self.root / "verdict.txt"

    @property
    def followed(self) -> Path:
        return self.root / "followed.json"

    @property
    def tables(self) -> Path:
        return self.root / "tables"

    def table(self, name: str = "{name}") -> Path:
        return self.tables / f"{name}.csv"

    def latex_table(self, name: str = "{name}") -> Path:
        return self.tables / "latex" / f"{name}.tex"

    @property
    def explorer(self) -> Path:
        return self.root / "explanations" / "explorer.json"

    def figure(self, kind: str = "{name}", *of: str, suffix: str = "{suffix}") -> Path:
        return self.root / "figures" / f"{figure_name(kind, *of)}.{suffix}"

    @property
    def training_set(self) -> Path:
        return self.root / "corpus" / "training.parquet"

    @property
    def explained(self) -> Path:
        return self.root / "corpus" / "explained.parquet"

    def texts(self, split: str = "{split}") -> Path:
        return self.root / "corpus" / "texts" / f"{split}.parquet"

    def words(self, split: str = "{split}") -> Path:
        return self.root / "corpus" / "words" / f"{split}.parquet"

    @property
    def models(self) -> Path:
        return self.root / "models"

    def base(self, model: str = "{model}") -> Path:
        return self.models / model / "base"

    def weights(self, model: str = "{model}", seed: int | str = "{seed}") -> Path:
        return self.models / model / f"seed-{seed}.safetensors"

    def predictions(self, model: str = "{model}", seed: int | str = "{seed}") -> Path:
        return self.root / "predictions" / model / f"seed-{seed}.parquet"

    def explanations(self, model: str = "{model}", method: str = "{method}", seed: int | str = "{seed}") -> Path:
        return self.root / "explanations" / model / method / f"seed-{seed}.parquet"

    def exact_explanations(self, model: str = "{model}", method: str = "{method}") -> Path:
        return self.root / "explanations" / model / method / "float64.parquet"

    def examples(self, model: str = "{model}", method: str = "{method}") -> Path:
        return self.root / "explanations" / model / method / "examples.json"

    def varied_weights(self, model: str = "{model}", stream: str = "{stream}", seed: int | str = "{seed}") -> Path:
        return self.root / "randomness" / model / stream / f"seed-{seed}.safetensors"

    def varied_explanations(
        self, model: str = "{model}", stream: str = "{stream}", method: str = "{method}", seed: int | str = "{seed}"
    ) -> Path:
        return self.root / "randomness" / model / stream / method / f"seed-{seed}.parquet"

    def faithfulness(self, model: str = "{model}", place: int | str = "{place}") -> Path:
        return self.root / "faithfulness" / model / f"{place}.parquet"

    def comprehensiveness(self, model: str = "{model}", place: int | str = "{place}") -> Path:
        return self.root / "faithfulness" / model / "verdict" / f"{place}.parquet"

    def control_maps(self, model: str = "{model}", method: str = "{method}") -> Path:
        return self.root / "controls" / model / f"{method}.parquet"

    def class_maps(self, model: str = "{model}", method: str = "{method}", seed: int | str = "{seed}") -> Path:
        return self.root / "class_words" / model / method / f"seed-{seed}.parquet"

    def planted_training_set(self, model: str = "{model}", shortcut: str = "{shortcut}") -> Path:
        return self.root / "corpus" / "planted" / model / shortcut / "training.parquet"

    def planted_texts(self, model: str = "{model}", shortcut: str = "{shortcut}") -> Path:
        return self.root / "corpus" / "planted" / model / shortcut / "explained.parquet"

    def planted_words(self, model: str = "{model}", shortcut: str = "{shortcut}") -> Path:
        return self.root / "planted" / model / shortcut / "words.json"

    def planted_weights(self, model: str = "{model}", shortcut: str = "{shortcut}", seed: int | str = "{seed}") -> Path:
        return self.root / "planted" / model / shortcut / f"seed-{seed}.safetensors"

    def planted_explanations(
        self, model: str = "{model}", shortcut: str = "{shortcut}", method: str = "{method}", seed: int | str = "{seed}"
    ) -> Path:
        return self.root / "planted" / model / shortcut / method / f"seed-{seed}.parquet"

    @property
    def rationales(self) -> Path:
        return self.root / "corpus" / "rationales.parquet"

    def key_sets(self, model: str = "{model}", seed: int | str = "{seed}") -> Path:
        return self.root / "key_sets" / model / f"seed-{seed}.parquet"

    @property
    def monitor(self) -> Path:
        return self.root / "monitor.json"

    @property
    def downloads(self) -> Path:
        return self.root / "downloads"

    def search_point(self, model: str = "{model}", point: str = "{point}") -> Path:
        return self.models / model / "search" / f"{point}.json"

    def search_winner(self, model: str = "{model}") -> Path:
        return self.models / model / "search" / "winner.json"

    @property
    def linguistic(self) -> Path:
        return self.root / "linguistic"

    @property
    def catalogue(self) -> Path:
        return self.linguistic / "features.json"

    def tags(self, split: str = "{split}") -> Path:
        return self.linguistic / "tags" / f"{split}.parquet"

    def feature_values(self, split: str = "{split}") -> Path:
        return self.linguistic / "features" / f"{split}.parquet"

    def linguistic_model(self, name: str = "{linguistic}") -> Path:
        return self.linguistic / "models" / f"{name}.json"

    def linguistic_predictions(self, name: str = "{linguistic}") -> Path:
        return self.linguistic / "predictions" / f"{name}.parquet"

    def linguistic_maps(self, name: str = "{linguistic}", method: str = "{method}") -> Path:
        return self.linguistic / "explanations" / name / f"{method}.parquet"

    @property
    def mined(self) -> Path:
        return self.root / "corpus" / "mined.parquet"

    def mined_explanations(self, model: str = "{model}", method: str = "{method}", seed: int | str = "{seed}") -> Path:
        return self.root / "enrichment" / model / method / f"seed-{seed}.parquet"

    def log(self, *job: object) -> Path:
        return self.root / "logs" / f"{'/'.join(map(str, job))}.log"

    def benchmark(self, *job: object) -> Path:
        return self.root / "benchmarks" / f"{'/'.join(map(str, job))}.tsv"

    @property
    def records(self) -> Path:
        return self.root / "records"

    @property
    def contents(self) -> Path:
        return self.records / "study.json"

    @property
    def commits(self) -> Path:
        return self.records / "commits.json"

    @property
    def store(self) -> Path:
        return self.root / "store"

    def weights_on_disk(self) -> list[Path]:
        """Every file of trained weights, whether or not the study still has it."""
        folders = ("models/*", "randomness/*/*", "planted/*/*")
        return sorted(*self.root.glob(f"{folder}/seed-*.safetensors") for folder in folders)

    def name_of(self, path: Path | str) -> str:
        """A result's path within this folder, by which records know it."""
        return Path(path).relative_to(self.root).as_posix()

    def subject_of(self, path: Path) -> dict[str, Any]:
        """What a result is of, under the names of the wildcards above: {"model": "bert", "seed": 3}."""
        relative = self.name_of(path)
        for pattern in _patterns():
            if match := pattern.fullmatch(relative):
                return {name: int(value) if name in _NUMBERED else value for name, value in match.groupdict().items()}
        return {}

    def files(self, paths: Iterable[Path]) -> Files:
        return Files([File(path, self.subject_of(path)) for path in paths])


def figure_name(kind: str, *of: str) -> str:
    """The `name` of a figure's files. `of` is its model and method, as far as it has them."""
    return "-".join([kind, *of])


@cache
def _patterns() -> list[re.Pattern[str]]:
    layout = Layout(Path())
    paths = [
        layout.explanations(),
        layout.weights(),
        layout.predictions(),
        layout.key_sets(),
        layout.base(),
        layout.table(),
        layout.latex_table(),
        layout.figure(),
        layout.texts(),
        layout.words(),
        layout.exact_explanations(),
        layout.examples(),
        layout.varied_weights(),
        layout.varied_explanations(),
        layout.mined_explanations(),
        layout.faithfulness(),
        layout.comprehensiveness(),
        layout.control_maps(),
        layout.class_maps(),
        layout.planted_texts(),
        layout.planted_words(),
        layout.planted_weights(),
        layout.planted_explanations(),
        layout.search_winner(),  # before the points, whose pattern it fits too
        layout.search_point(),
        layout.tags(),
        layout.feature_values(),
        layout.linguistic_model(),
        layout.linguistic_predictions(),
        layout.linguistic_maps(),
    ]

    def group(wildcard: re.Match[str]) -> str:
        name = wildcard[1]
        return rf"(?P<{name}>\d+)" if name in _NUMBERED else f"(?P<{name}>[^/]+)"

    return [re.compile(re.sub(r"\\{(\w+)\\}", group, re.escape(path.as_posix()))) for path in paths]
