"""A checked study, and the params that make Snakemake rerun exactly the jobs that are outdated."""

import json
import shlex
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import Any

from seedlens.downloads import Downloads
from seedlens.encoder.architecture import Architecture
from seedlens.encoder.locate import find_architecture
from seedlens.errors import InputError
from seedlens.layout import Layout
from seedlens.linguistic.catalogue import resolve, tagger_version
from seedlens.study import DEFAULT_MAX_TOKENS, STREAMS, StudySettings
from seedlens.workflow.checks import check_fit, check_language, method_hash
from seedlens.workflow.costs import EPOCH_PASSES, Costs, method_passes
from seedlens.workflow.fingerprint import PACKAGE, canonical, checkpoint_hash, code_hash, file_hash, value_hash
from seedlens.workflow.outline import Outline, cached_outline
from seedlens.workflow.provenance import Provenance

_CACHE = Path(".snakemake", "seedlens")
_CHARACTERS_PER_TOKEN = 3
TEMPLATES = PACKAGE / "report" / "templates"


class Untracked:
    """Shell words that are no reason to rerun a job: Snakemake compares only params of built-in types."""

    def __init__(self, *words: object) -> None:
        self._words = words

    def __str__(self) -> str:
        return shlex.join(map(str, self._words))


@contextmanager
def refusing() -> Iterator[None]:
    """Stop Snakemake with an input error's message alone."""
    try:
        yield
    except InputError as error:
        print(f"Error: {error}", file=sys.stderr)
        raise SystemExit(2) from None


def results_folder(name: str) -> Path:
    return Path("results", name)


class Plan:
    def __init__(self, config: Mapping[str, Any], study_file: Path, home: Path, dry_run: bool) -> None:
        """`home` is the Snakefile's folder."""
        self.study = study = StudySettings.parse(config, study_file)
        self.layout = Layout(results_folder(study.name))
        self.provenance = Provenance(self.layout.root / ".mark", _CACHE / f"{study.name}.mark")
        self._scripts, self.languages = home / "workflow" / "scripts", home / "resources" / "languages"
        check_language(study.language)
        self._architectures = {model: self._architecture_on_disk(model) for model in study.models}
        self._downloads = Downloads(self.layout.downloads, fetch=not dry_run)
        corpus_file = self._downloads.local(study.corpus.path, study.corpus.checksum)
        self.corpus = study.corpus.model_copy(update={"path": str(corpus_file), "checksum": None})
        self.outline = cached_outline(self.corpus, _CACHE) if corpus_file else Outline.assumed(study.corpus)
        self.catalogue = resolve(study.linguistic, study.language, self.languages, self._downloads)
        self._custom_code = {name: method_hash(name, path) for name, path in study.explain.custom.items()}
        self.gpus = int(study.device != "cpu")
        self.search = study.search.points()
        self.evaluated_texts = sum(self.outline.texts.values()) - self.outline.texts["train"]
        self.mined_texts = min(study.enrichment.texts, self.outline.texts["train"] + self.outline.texts["validation"])
        self.explained_texts = min(study.explain.texts, self.outline.texts["test"])

    def _architecture_on_disk(self, model: str) -> Architecture | None:
        """None for a hub model that these results do not hold yet, so that a dry run needs no network."""
        source, stored = self.study.source_of(model), self.layout.base(model) / "base.json"
        if Path(source).is_absolute():
            if not Path(source).is_dir():
                raise InputError(f"models.{model}: there is no folder {source}. Correct it, or give a hub name.")
        elif stored.exists() and json.loads(stored.read_text())["source"] == source:
            source = str(stored.parent)
        else:
            return None
        architecture = find_architecture(source)
        check_fit(self.study, model, architecture)
        return architecture

    def start(self) -> None:
        """The checks that need the network, made once Snakemake has jobs to run."""
        if self._downloads.missing:
            raise InputError(self._downloads.missing[0])
        for model in self.study.trained:
            if self._architectures[model] is None:
                check_fit(self.study, model, find_architecture(self.study.source_of(model)))
        self.provenance.record()

    def command(self, script: str) -> Untracked:
        return Untracked(sys.executable, self._scripts / f"{script}.py")

    def code(self, script: str) -> str:
        return code_hash(self._scripts / f"{script}.py")

    def job(self, script: str, **settings: object) -> dict[str, Untracked | str | Callable[[Any], str]]:
        """The params of a rule that reruns when `script`, the code that it imports, or `settings` change."""
        as_json = canonical(settings)
        # A function, because Snakemake would take the braces in a plain string for wildcards.
        return {
            "run": self.command(script),
            "code": self.code(script),
            "settings": lambda wildcards: as_json,
        }

    def recipe(self, model: str, point: Mapping[str, float]) -> dict[str, Any]:
        """The training settings, with a point of the search in place of those that it covers."""
        training = self.study.training_of(model)
        return training.model_dump() | {"max_tokens": training.max_tokens or DEFAULT_MAX_TOKENS, **point}

    def most(self, model: str, setting: str) -> int:
        """The largest batch size or number of epochs that a seed could be trained with."""
        return max(getattr(self.study.search, setting), default=getattr(self.study.training_of(model), setting))

    def seed_settings(self, wildcards: Any, input: Any) -> str:
        """As a function of `input` this is untracked, and is worked out again once a search's winner is known."""
        recipe = self.recipe(wildcards.model, {})
        if self.search and (winner := Path(input.winner[0])).exists():
            recipe = json.loads(winner.read_text())["recipe"]
        if varied := wildcards.get("stream"):
            recipe["held"] = {stream: self.study.varied[1][0] for stream in STREAMS if stream != varied}
        return canonical(recipe)

    def tracked_recipe(self, wildcards: Any) -> str:
        return "the winner" if self.search else canonical(self.recipe(wildcards.model, {}))

    def tagging(self) -> dict[str, Any]:
        return asdict(self.catalogue.tagging)

    def tagger_version(self) -> str | None:
        return tagger_version(self.catalogue.tagging.tagger)

    def catalogue_hash(self) -> str:
        return value_hash(self.catalogue.as_data())

    def model_identity(self, model: str) -> str:
        """A hub model's name, or a folder's content."""
        source = self.study.source_of(model)
        return checkpoint_hash(Path(source)) if Path(source).is_absolute() else source

    def reported_settings(self) -> dict[str, Any]:
        """The settings less all paths, which neither belong in a shared report nor outdate it."""
        settings = self.study.model_dump(
            exclude={"device": True, "linguistic": True, "explain": {"custom"}, "corpus": {"path", "out_of_domain"}}
        )
        settings["training"]["max_tokens"] = self.study.training.max_tokens or DEFAULT_MAX_TOKENS
        settings["enrichment"] |= dict(zip(("model", "method"), self.study.mined, strict=False))
        for name, entry in self.study.models.items():
            settings["models"][name] = entry.model_dump(exclude_unset=True)
            if Path(entry.source or "").is_absolute():
                settings["models"][name]["source"] = "a folder"
        return settings

    def origins(self) -> dict[str, dict[str, str]]:
        """For the report. A corpus that is not downloaded yet has no checksum, and no job runs."""
        files = {"corpus file": Path(self.corpus.path), **self.corpus.out_of_domain}
        checksums = {name: file_hash(path) for name, path in files.items() if path.is_file()}
        return {"versions": {"seedlens": version("seedlens")}, "checksums": checksums}

    def template_hash(self) -> str:
        return value_hash([file_hash(path) for path in sorted(TEMPLATES.rglob("*.*"))])

    def method_source(self, wildcards: Any) -> Untracked:
        return Untracked(self.study.explain.custom.get(wildcards.method, ""))

    def method_code(self, wildcards: Any) -> str:
        return self._custom_code.get(wildcards.method, "")

    def needs(
        self, texts: int, passes: float | None = None, more_tokens: int = 0, model: str | None = None, copies: int = 1
    ) -> dict[str, Any]:
        """The resources of a job that goes `passes` times over `texts`, or else explains them by its method."""

        def costs(wildcards: Any) -> Costs:
            return self.costs(model or wildcards.model)

        def tokens(wildcards: Any) -> float:
            length = costs(wildcards).tokens_per_text
            own = method_passes(wildcards.method, length) if passes is None else passes
            return copies * texts * (own * length + more_tokens)

        return {
            "gpu": self.gpus,
            "mem_mb": lambda wildcards, attempt: attempt * copies * costs(wildcards).inference_mb(),
            "runtime": lambda wildcards, attempt: attempt * costs(wildcards).minutes(tokens(wildcards)),
        }

    def training_needs(self) -> dict[str, Any]:
        def memory(wildcards: Any, attempt: int) -> int:
            point = self.search.get(wildcards.get("point"), {})
            batch_size = int(point.get("batch_size", self.most(wildcards.model, "batch_size")))
            return attempt * self.costs(wildcards.model).training_mb(batch_size)

        def runtime(wildcards: Any, attempt: int) -> int:
            costs, epochs = self.costs(wildcards.model), self.most(wildcards.model, "epochs")
            return attempt * costs.minutes(EPOCH_PASSES * epochs * self.outline.texts["train"] * costs.tokens_per_text)

        return {"gpu": self.gpus, "mem_mb": memory, "runtime": runtime}

    def costs(self, model: str) -> Costs:
        tokens = min(self.recipe(model, {})["max_tokens"], self.outline.longest_text // _CHARACTERS_PER_TOKEN + 2)
        return Costs.of(self._architectures[model], tokens)
