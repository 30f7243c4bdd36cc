"""A checked study, and the params that make Snakemake rerun exactly the jobs that are outdated."""

import json
import shlex
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from seedlens.encoder.architecture import Architecture
from seedlens.encoder.locate import find_architecture
from seedlens.errors import InputError
from seedlens.layout import Layout
from seedlens.study import DEFAULT_MAX_TOKENS, StudySettings
from seedlens.workflow.checks import check_fit, check_language
from seedlens.workflow.costs import Costs
from seedlens.workflow.fingerprint import PACKAGE, canonical, checkpoint_hash, code_hash, file_hash, value_hash
from seedlens.workflow.outline import cached_outline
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
    def __init__(self, config: Mapping[str, Any], study_file: Path, scripts: Path) -> None:
        self.study = study = StudySettings.parse(config, study_file)
        self.layout = Layout(results_folder(study.name))
        self.provenance = Provenance(self.layout.root / ".mark", _CACHE / f"{study.name}.mark")
        self._scripts = scripts
        check_language(study.language)
        self._architectures = {model: self._architecture_on_disk(model) for model in study.models}
        self.outline = cached_outline(study.corpus, _CACHE)
        self.max_tokens = study.training.max_tokens or DEFAULT_MAX_TOKENS
        self.evaluated_texts = sum(self.outline.texts.values()) - self.outline.texts["train"]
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
        for model, source in self.study.models.items():
            if self._architectures[model] is None:
                check_fit(self.study, model, find_architecture(source))
        self.provenance.record()

    def command(self, script: str) -> Untracked:
        return Untracked(sys.executable, self._scripts / f"{script}.py")

    def job(self, script: str, **settings: object) -> dict[str, Untracked | str | Callable[[Any], str]]:
        """The params of a rule that reruns when `script`, the code that it imports, or `settings` change."""
        as_json = canonical(settings)
        # A function, because Snakemake would take the braces in a plain string for wildcards.
        return {
            "run": self.command(script),
            "code": code_hash(self._scripts / f"{script}.py"),
            "settings": lambda wildcards: as_json,
        }

    def model_identity(self, model: str) -> str:
        """A hub model's name, or a folder's content."""
        source = self.study.models[model]
        return checkpoint_hash(Path(source)) if Path(source).is_absolute() else source

    def reported_settings(self) -> dict[str, Any]:
        """The settings less all paths, which neither belong in a shared report nor outdate it."""
        settings = self.study.model_dump(exclude={"device": True, "corpus": {"path", "out_of_domain"}})
        settings["training"]["max_tokens"] = self.max_tokens
        sources = self.study.models.items()
        return settings | {"models": {name: "a folder" if Path(at).is_absolute() else at for name, at in sources}}

    def template_hash(self) -> str:
        return value_hash([file_hash(path) for path in sorted((PACKAGE / "report" / "templates").iterdir())])

    def costs(self, model: str) -> Costs:
        tokens = min(self.max_tokens, self.outline.longest_text // _CHARACTERS_PER_TOKEN + 2)
        return Costs.of(self._architectures[model], tokens)
