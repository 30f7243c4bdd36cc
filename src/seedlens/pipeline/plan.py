"""A checked study, and the params that make Snakemake rerun exactly the jobs that are outdated."""

import json
import shutil
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

from seedlens.errors import InputError
from seedlens.linguistic.catalogue import resolve, tagger_version
from seedlens.models.architecture import Architecture
from seedlens.models.locate import find_architecture
from seedlens.pipeline.checks import check_fit, check_language, method_hash
from seedlens.pipeline.costs import Costs
from seedlens.pipeline.fingerprint import PACKAGE, canonical, checkpoint_hash, code_hash, file_hash, value_hash
from seedlens.pipeline.forecast import Forecast
from seedlens.pipeline.lock import hold_study
from seedlens.pipeline.needs import Needs
from seedlens.pipeline.outline import Outline, cached_outline
from seedlens.pipeline.provenance import Provenance
from seedlens.pipeline.shell import Untracked, launcher
from seedlens.settings.sections import DEFAULT_MAX_TOKENS, STREAMS
from seedlens.settings.study import StudySettings
from seedlens.storage.atomic import PARTIAL
from seedlens.storage.downloads import Downloads
from seedlens.storage.layout import Layout

_CACHE = Path(".snakemake", "seedlens")
_CHARACTERS_PER_TOKEN, _FEWEST_CHARACTERS_PER_TOKEN = 4, 3
TEMPLATES = PACKAGE / "report" / "templates"


@contextmanager
def refusing() -> Iterator[None]:
    """Stop Snakemake with an input error's message alone."""
    try:
        yield
    except (InputError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        raise SystemExit(2) from None


def results_folder(name: str) -> Path:
    return Path("results", name)


def lock_file(name: str) -> Path:
    return _CACHE / f"{name}.lock"


class Plan:
    def __init__(self, config: Mapping[str, Any], study_file: Path, home: Path, dry_run: bool, in_conda: bool) -> None:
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
        self._launcher = launcher(_CACHE, in_conda, study.jobs_per_gpu)
        self.needs = Needs(study, self.costs)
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

    def start(self, jobs: Sequence[Any], cores: int) -> Forecast:
        """The checks that need the network or the list of jobs, made once Snakemake has some to run."""
        hold_study(lock_file(self.study.name).resolve())
        if self._downloads.missing:
            raise InputError(self._downloads.missing[0])
        if unknown := [model for model, found in self._architectures.items() if found is None]:
            for model in unknown:
                self._architectures[model] = found = find_architecture(
                    self.study.source_of(model), self.study.origin_of(model).revision
                )
                check_fit(self.study, model, found)
            for job in jobs:
                job.reset_params_and_resources()
        forecast = Forecast.of(jobs, self.costs, self.outline.texts | {"explained": self.explained_texts}, cores)
        forecast.check_disk(self.layout.root)
        self.provenance.record()
        return forecast

    def finish(self) -> None:
        """Remove what was kept in case the run was killed, and what killed runs left."""
        shutil.rmtree(self.layout.just_trained, ignore_errors=True)
        for path in self.layout.root.rglob(f"{PARTIAL}*"):
            path.unlink()

    def command(self, script: str) -> Untracked:
        return Untracked(*self._launcher, self._scripts / f"{script}.py")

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

    def seed_settings(self, wildcards: Any, input: Any) -> str:
        """As a function of `input` this is untracked, and is worked out again once a search's winner is known."""
        recipe = self.recipe(wildcards.model, {})
        if self.search and (winner := Path(input.winner[0])).exists():
            recipe = json.loads(winner.read_text())["recipe"]
        if varied := wildcards.get("stream"):
            recipe["held"] = {stream: self.study.varied[1][0] for stream in STREAMS if stream != varied}
        return canonical(recipe)

    def just_trained(self, wildcards: Any, input: Any) -> Untracked:
        """Where a training first writes, under a name made of all that it depends on.

        Snakemake deletes the output of a job that was killed before it could record it, however nearly done.
        """
        base = Path(input.base, "base.json")
        sources = [self.code("train"), self.outline.training_hash, self.seed_settings(wildcards, input), wildcards.seed]
        key = value_hash([*sources, wildcards.model, base.exists() and base.read_text()])
        return Untracked(self.layout.just_trained / f"{key[:32]}.safetensors")

    def tracked_recipe(self, wildcards: Any) -> str:
        held = {"held_seed": self.study.varied[1][0]} if wildcards.get("stream") else {}
        return canonical(({} if self.search else self.recipe(wildcards.model, {})) | held)

    def tagging(self) -> dict[str, Any]:
        return asdict(self.catalogue.tagging)

    def tagger_version(self) -> str | None:
        return tagger_version(self.catalogue.tagging.tagger)

    def catalogue_hash(self) -> str:
        return value_hash(self.catalogue.as_data())

    def model_identity(self, model: str) -> str:
        """A hub model's name and any revision asked for, or a folder's content."""
        source, revision = self.study.source_of(model), self.study.origin_of(model).revision
        return (
            checkpoint_hash(Path(source)) if Path(source).is_absolute() else "@".join(filter(None, [source, revision]))
        )

    def reported_settings(self) -> dict[str, Any]:
        """The settings less all paths, which neither belong in a shared report nor outdate it."""
        settings = self.study.model_dump(
            exclude={
                "device": True,
                "jobs_per_gpu": True,
                "linguistic": True,
                "explain": {"custom"},
                "corpus": {"path", "out_of_domain"},
            }
        )
        settings["training"]["max_tokens"] = self.study.training.max_tokens or DEFAULT_MAX_TOKENS
        settings["enrichment"] |= dict(zip(("model", "method"), self.study.mined, strict=False))
        for name, entry in self.study.models.items():
            settings["models"][name] = entry.model_dump(exclude_unset=True)
            if Path(entry.source or "").is_absolute():
                settings["models"][name]["source"] = "a folder"
        return settings

    def template_hash(self) -> str:
        return value_hash([file_hash(path) for path in sorted(TEMPLATES.rglob("*.*"))])

    def method_source(self, wildcards: Any) -> Untracked:
        return Untracked(self.study.explain.custom.get(wildcards.method, ""))

    def method_code(self, wildcards: Any) -> str:
        return self._custom_code.get(wildcards.method, "")

    def costs(self, model: str) -> Costs:
        most, outline = self.recipe(model, {})["max_tokens"], self.outline
        lengths = outline.longest_text // _FEWEST_CHARACTERS_PER_TOKEN, outline.mean_text // _CHARACTERS_PER_TOKEN
        return Costs.of(self._architectures[model], *(min(most, tokens + 2) for tokens in lengths))
