"""The Python interface to a study's results folder."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Self, TypeVar

import pandas as pd

from seedlens.analyses.equivalent import equivalent_seeds
from seedlens.api.new_texts import listed_texts
from seedlens.corpus.word_table import read_words
from seedlens.errors import InputError
from seedlens.explain.store import read_text_maps
from seedlens.storage.layout import Layout
from seedlens.storage.parquet import read_details, read_parquet
from seedlens.storage.tables import read_table

if TYPE_CHECKING:
    from seedlens.api.consensus import Consensus
    from seedlens.api.explainer import Explainer

T = TypeVar("T")


@dataclass(frozen=True)
class Study:
    """Wherever `model` is left out, the study must have just one."""

    layout: Layout

    @classmethod
    def open(cls, folder: str | PathLike[str]) -> Self:
        study = cls(Layout(Path(folder)))
        if not study.tables and not study.models:
            raise InputError(f"{folder} holds no results. Give a study's folder, such as results/demo.")
        study.language  # noqa: B018  (reading it refuses a later format)
        return study

    @property
    def language(self) -> str | None:
        words = self.layout.words("test")
        return read_details(words)["language"] if words.exists() else None

    @property
    def tables(self) -> list[str]:
        return sorted(path.stem for path in self.layout.tables.glob("[!.]*.csv"))

    def table(self, name: str) -> pd.DataFrame:
        return read_table(self.layout.table(self)._choose("table", name, self.tables))

    @property
    def models(self) -> list[str]:
        """Those of the last run, and not others that an earlier study file left behind."""
        stored = sorted(path.parent.name for path in self.layout.models.glob("*/base"))
        listed = set(self.table("accuracy")["model"]) if "accuracy" in self.tables else stored
        return [model for model in stored if model in listed]

    def seeds(self, model: str | None = None) -> list[int]:
        """Every seed whose weights are stored."""
        stored = self.layout.weights(self.model(model)).parent.glob("seed-*.safetensors")
        return sorted(int(path.stem.removeprefix("seed-")) for path in stored)

    def equivalent_seeds(self, model: str | None = None) -> list[int]:
        if "subsets" not in self.tables:
            raise InputError(f"{self.layout.root} does not say yet which models are equivalent. Finish its run.")
        return equivalent_seeds(self.layout.table("subsets"), self.model(model))

    def texts(self) -> pd.DataFrame:
        """The explained texts, cleaned: `text` and `label`, by `text_id`."""
        return read_parquet(self.layout.explained, ["text_id", "text", "label"]).to_pandas().set_index("text_id")

    def maps(self, text_id: str, model: str | None = None, method: str = "lrp") -> pd.DataFrame:
        """Each seed's raw relevance for each word of an explained text. Rows are indexed by `seed` and its `label`."""
        model = self.model(model)
        folder = self.layout.explanations(model).parents[1]
        self._choose("method", method, sorted(path.name for path in folder.glob("*")))
        texts = read_words(self.layout.explained)
        if text_id not in (ids := [text.text_id for text in texts]):
            raise InputError(f"No explained text has the id {text_id!r}. `texts()` lists them.")
        seeds = self._last_run_seeds(model)
        found = read_text_maps([self.layout.explanations(model, method, seed) for seed in seeds], ids.index(text_id))
        index = pd.MultiIndex.from_arrays([seeds, found.labels], names=["seed", "label"])
        return pd.DataFrame(found.maps, index, texts[ids.index(text_id)].words)

    def explainer(self, seed: int, model: str | None = None, device: str = "auto") -> Explainer:
        return next(self._explainers([seed], model, device))

    def explain(
        self, texts: str | Iterable[str], model: str | None = None, method: str = "lrp", device: str = "auto"
    ) -> list[Consensus]:
        """The consensus of the equivalent models on any text. They are loaded one at a time."""
        from seedlens.api.consensus import combine

        texts, seeds = listed_texts(texts), self.equivalent_seeds(model)
        if not seeds:
            raise InputError(f"No seed in {self.layout.root} learned, so there is no consensus. Its report says why.")
        stored = self.layout.explanations(self.model(model), method, seeds[0])
        start_layer = read_details(stored).get("start_layer", 1) if stored.exists() else 1
        by_seed = [one.explain(texts, method, start_layer) for one in self._explainers(seeds, model, device)]
        return [combine(dict(zip(seeds, of_text, strict=True))) for of_text in zip(*by_seed, strict=True)]

    def export(self, seed: int, out: str | PathLike[str], model: str | None = None) -> None:
        """Write one model as a folder that transformers loads."""
        files, out = self.files(seed, model), Path(out)
        if out.exists() and any(out.iterdir()):
            raise InputError(f"{out} is not empty. Give a new folder, so that nothing is overwritten.")
        from seedlens.models.exchange import export_seed  # slow to import, so only after the checks

        export_seed(*files, self.language, out)

    def model(self, name: str | None) -> str:
        return self.models[0] if name is None and len(self.models) == 1 else self._choose("model", name, self.models)

    def files(self, seed: int, model: str | None = None) -> tuple[Path, Path]:
        """A model's pretrained base, and what training changed."""
        model = self.model(model)
        return self.layout.base(model), self.layout.weights(model, self._choose("seed", seed, self.seeds(model)))

    def _explainers(self, seeds: list[int], model: str | None, device: str) -> Iterator[Explainer]:
        from seedlens.api.explainer import Explainer
        from seedlens.models.store import load_base

        model = self.model(model)
        files, base = [self.files(seed, model)[1] for seed in seeds], load_base(self.layout.base(model))
        return (Explainer.from_seed(base, weights, self.language, device) for weights in files)

    def _last_run_seeds(self, model: str) -> list[int]:
        if "subsets" not in self.tables:
            return self.seeds(model)
        return read_table(self.layout.table("subsets"), model=model, subset="all")["seed"].sort_values().tolist()

    def _choose(self, kind: str, given: T | None, offered: list[T]) -> T:
        if given is None or given not in offered:
            problem = f"Choose a {kind} of" if given is None else f"There is no {kind} {given!r} in"
            raise InputError(
                f"{problem} {self.layout.root}. Its {kind}s are: {', '.join(map(str, offered)) or 'none'}."
            )
        return given
