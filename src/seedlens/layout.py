"""Where each file of a results folder lives. The defaults are Snakemake's wildcards."""

from dataclasses import dataclass
from pathlib import Path

FIGURE_FORMATS = ("png", "pdf", "svg")


@dataclass(frozen=True)
class Layout:
    root: Path

    @property
    def report(self) -> Path:
        return self.root / "report.html"

    @property
    def tables(self) -> Path:
        return self.root / "tables"

    def table(self, name: str) -> Path:
        return self.tables / f"{name}.csv"

    def latex_table(self, name: str) -> Path:
        return self.tables / "latex" / f"{name}.tex"

    @property
    def explorer(self) -> Path:
        return self.root / "explanations" / "explorer.json"

    def figure(self, kind: str, *of: str, suffix: str) -> Path:
        return self.root / "figures" / f"{'-'.join([kind, *of])}.{suffix}"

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

    @property
    def just_trained(self) -> Path:
        return self.root / ".just-trained"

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

    def search_point(self, model: str = "{model}", point: str = "{point}", suffix: str = "json") -> Path:
        return self.models / model / "search" / f"{point}.{suffix}"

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

    def linguistic_maps(self, name: str, method: str) -> Path:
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
