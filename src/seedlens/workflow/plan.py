"""A checked study, and the params that make Snakemake rerun exactly the jobs that are outdated."""

import json
import shlex
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

from seedlens.downloads import Downloads
from seedlens.encoder.architecture import Architecture
from seedlens.encoder.locate import find_architecture
from seedlens.errors import InputError
from seedlens.layout import Layout
from seedlens.linguistic.catalogue import resolve, tagger_version
from seedlens.study import DEFAULT_MAX_TOKENS, StudySettings
from seedlens.workflow.checks import check_fit, check_language
from seedlens.workflow.costs import Costs
from seedlens.workflow.fingerprint import PACKAGE, canonical, checkpoint_hash, code_hash, file_hash, value_hash
from seedlens.workflow.outline import Outline, cached_outline
from seedlens.workflow.provenance import Provenance

_CACHE = Path(".snakemake", "seedlens")
_CHARACTERS_PER_TOKEN = 3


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
        self.search = study.search.points()
        self.max_tokens = study.training.max_tokens or DEFAULT_MAX_TOKENS
        self.evaluated_texts = sum(self.outline.texts.values()) - self.outline.texts["train"]
        self.mined_texts = min(study.enrichment.texts, self.outline.texts["train"] + self.outline.texts["validation"])
        self.explained_texts = min(study.explain.texts, self.outline.texts["test"])

    def _architecture_on_disk(self, model: str) -> Architecture | None:
        """None for a hub model that these results do not hold yet, so that a dry run needs no network."""
        source, stored = self.study.models[model], self.layout.base(model) / "base.json"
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
        for model, source in self.study.models.items():
            if self._architectures[model] is None:
                check_fit(self.study, model, find_architecture(source))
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

    def recipe(self, point: Mapping[str, float]) -> dict[str, Any]:
        """The training settings, with a point of the search in place of those that it covers."""
        return self.study.training.model_dump() | {"max_tokens": self.max_tokens, **point}

    def most(self, setting: str) -> int:
        """The largest batch size or number of epochs that a seed could be trained with."""
        return max(getattr(self.study.search, setting), default=getattr(self.study.training, setting))

    def seed_settings(self, wildcards: Any, input: Any) -> str:
        """As a function of `input` this is untracked, and is worked out again once a search's winner is known."""
        if not self.search:
            return canonical(self.recipe({}))
        winner = Path(input.winner[0])
        return canonical(json.loads(winner.read_text())["recipe"] if winner.exists() else {})

    def tagging(self) -> dict[str, Any]:
        return asdict(self.catalogue.tagging)

    def tagger_version(self) -> str | None:
        return tagger_version(self.catalogue.tagging.tagger)

    def catalogue_hash(self) -> str:
        return value_hash(self.catalogue.as_data())

    def model_identity(self, model: str) -> str:
        """A hub model's name, or a folder's content."""
        source = self.study.models[model]
        return checkpoint_hash(Path(source)) if Path(source).is_absolute() else source

    def reported_settings(self) -> dict[str, Any]:
        """The settings less all paths, which neither belong in a shared report nor outdate it."""
        settings = self.study.model_dump(
            exclude={"device": True, "linguistic": True, "corpus": {"path", "out_of_domain"}}
        )
        settings["training"]["max_tokens"] = self.max_tokens
        settings["enrichment"] |= dict(zip(("model", "method"), self.study.mined, strict=False))
        sources = self.study.models.items()
        return settings | {"models": {name: "a folder" if Path(at).is_absolute() else at for name, at in sources}}

    def template_hash(self) -> str:
        return value_hash([file_hash(path) for path in sorted((PACKAGE / "report" / "templates").iterdir())])

    def costs(self, model: str) -> Costs:
        tokens = min(self.max_tokens, self.outline.longest_text // _CHARACTERS_PER_TOKEN + 2)
        return Costs.of(self._architectures[model], tokens)
