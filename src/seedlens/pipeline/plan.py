"""What the rules ask of a checked study: its sizes, each job's resources, and each job's command."""

import json
import shlex
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cache
from os.path import commonpath
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from pydantic_core import to_jsonable_python

from seedlens.analyses.verdict.followed import fallback, read_followed
from seedlens.errors import DamagedFile
from seedlens.explain.registry import builtin_methods, is_signed
from seedlens.pipeline.costs import Costs
from seedlens.pipeline.fingerprint import code_hash
from seedlens.pipeline.needs import Needs
from seedlens.pipeline.origins import Origin
from seedlens.pipeline.places import layout_of
from seedlens.pipeline.recipes import max_tokens_of, recipe_of
from seedlens.pipeline.shell import launcher
from seedlens.pipeline.survey import Survey
from seedlens.pipeline.task import Declared, Order, Task
from seedlens.settings.models import DEFAULT_MAX_TOKENS, STREAMS
from seedlens.storage.formats import read_stamped
from seedlens.storage.layout import FOLLOWED

_BYTES_PER_TOKEN = 4.4
_FEWEST_BYTES_PER_TOKEN = 3
# For a setting at the default of its script, which results from before there was such a setting have too.
_LEFT_OUT = sentinel("_LEFT_OUT")


@dataclass(frozen=True, eq=False)
class Command:
    """The param `job` of a rule. Its text is the shell command that does its tasks."""

    plan: Plan
    tasks: list[Task]  # usually one
    unkeyed: dict[str, Any]
    awaited: list[str]  # inputs that the script does not read, but that its settings come from
    reusable: str | None

    @property
    def output_names(self) -> list[str]:
        return [*task.output_names for task in self.tasks]

    @property
    def needed_names(self) -> list[str]:
        """Every result that the job waits for."""
        return [*self.tasks[0].input_names, *self.awaited, *filter(None, [self.reusable])]

    def order(self) -> Order:
        plan = self.plan
        return Order(
            task=self.tasks[0],
            results=str(plan.layout.root),
            scripts=str(plan.scripts),
            unkeyed=self.unkeyed,
            device=plan.study.device,
            jobs_per_gpu=plan.study.jobs_per_gpu,
            forced=not plan.survey.forced.isdisjoint(self.output_names),
            alongside=self.tasks[1:],
            reusable=self.reusable,
        )

    def __str__(self) -> str:
        # On standard input, since the files of thousands of seeds are more than an argument may hold.
        return f"{shlex.join(self.plan.launcher)} <<< {shlex.quote(json.dumps(asdict(self.order())))}"


# From a job's wildcards, inputs and outputs, which Snakemake passes by those names.
type Job = Callable[[Any, Any, Any], Command]


class Plan:
    def __init__(self, survey: Survey, home: Path, in_conda: bool) -> None:
        """`home` is the Snakefile's folder."""
        self.survey = survey
        self.study = study = survey.study
        self.outline = survey.outline
        self.corpus = survey.corpus
        self.catalogue_hash = survey.catalogue_hash
        self.layout = layout_of(study.name)
        self.scripts = home / "workflow" / "scripts"
        self.languages = languages_folder(home)
        self.launcher = launcher(in_conda)
        self.needs = Needs(study, self.costs)
        self.search = study.search.points()
        texts = survey.outline.texts
        self.evaluated_texts = sum(texts.values()) - texts["train"]
        self.mined_texts = min(study.enrichment.texts, texts["train"] + texts["validation"])
        self.explained_texts = min(study.explain.texts, texts["test"])
        has_a_choice = len(study.explain.methods) > 1 and study.faithfulness.seeds
        self.followed = FOLLOWED if has_a_choice else fallback(study.explain.methods).method

    def job(
        self,
        script: str,
        revision: object = None,
        code: Iterable[Path] = (),
        unkeyed: Mapping[str, object] = frozendict(),
        **settings: object,
    ) -> Job:
        """The param `job` of a rule, which calls the script's `main` with the rule's named files and `settings`.

        The job is outdated when those change, or its `revision` does. Without one, it is outdated when its code
        changes: the script, all that it imports, and the files and folders of `code`.
        `unkeyed` are arguments that cannot change the results. Any value may be a function of the wildcards.
        The input `reusable`, a list of one file or none, only saves work and so is in no key.
        """
        hash_of_code = cache(lambda: code_hash(self.scripts / f"{script}.py", *code))

        def command(wildcards: Any, input: Any, output: Any) -> Command:
            def plain(value: object) -> Any:
                given = value(wildcards) if callable(value) else value
                return given if given is _LEFT_OUT else to_jsonable_python(given)

            version = hash_of_code() if revision is None else str(plain(revision))
            values = {name: plain(value) for name, value in settings.items()}
            values = {name: value for name, value in values.items() if value is not _LEFT_OUT}
            inputs = self._declared(input)
            reusable = next(iter(inputs.pop("reusable", [])), None)
            task = Task(script, version, values, inputs, self._declared(output))
            awaited = set(map(self.layout.name_of, input)) - {*task.input_names, reusable}
            others = {name: plain(value) for name, value in unkeyed.items()}
            return Command(self, [task], others, sorted(awaited), reusable)

        return command

    def by_each_method(self, job: Job, methods: Sequence[str]) -> Job:
        """One job that does `job` for each method, whose outputs its rule lists in that order.

        Each stays a task with its own key, so only those that are outdated are done.
        """

        def command(wildcards: Any, input: Any, output: Any) -> Command:
            commands = [
                job(SimpleNamespace(**wildcards, method=method), input, {"out": out})
                for method, out in zip(methods, output, strict=True)
            ]
            return replace(commands[0], tasks=[*found.tasks for found in commands])

        return command

    def _declared(self, files: Any) -> Declared:
        name_of = self.layout.name_of
        return {
            role: name_of(paths) if isinstance(paths, str) else list(map(name_of, paths))
            for role, paths in files.items()
        }

    def recipe(self, model: str, point: Mapping[str, float]) -> dict[str, Any]:
        """The training settings, with a point of the search in place of those that it covers."""
        training = self.study.training_of(model)
        return recipe_of(training, self.survey.origins[model].architecture, point)

    def checkpoint(self, wildcards: Any) -> Origin:
        """The existing checkpoint that stands for a seed."""
        return self.survey.checkpoints[wildcards.model][int(wildcards.seed)]

    def methods_to_try(self) -> list[str]:
        """The built-in methods that the study will need, so that one which a model lacks stops it before training."""
        searches = self.study.complexity.texts and self.study.complexity.recognizer == "search"
        needed = {*self.study.explain.methods, *(["attnlrp"] if searches else [])}
        return sorted(needed & builtin_methods().keys())

    def seed_recipe(self, wildcards: Any) -> dict[str, Any]:
        """With the search's winner. Snakemake asks again as the job starts, by when that is known."""
        winner = self.layout.search_winner(wildcards.model)
        searched = [name for name, values in self.study.search if values]
        try:
            point = {name: read_stamped(winner)["recipe"][name] for name in searched}
        except FileNotFoundError, DamagedFile:
            point = {}
        return self.recipe(wildcards.model, point)

    def held_streams(self, wildcards: Any) -> dict[str, int]:
        """For a model with one random stream varying, the seed that each other stream follows."""
        varied = wildcards.get("stream")
        return {stream: self.study.varied.seeds[0] for stream in STREAMS if stream != varied} if varied else {}

    def awaited_verdict(self, wildcards: Any) -> list[Path]:
        """The input of a job whose method the verdict chooses."""
        return [self.layout.followed] if wildcards.method == FOLLOWED else []

    def method(self, wildcards: Any) -> str:
        """A job's method. If the verdict chooses it, Snakemake asks again as the job starts, by when that is known.

        So the job is keyed by the method and not by the verdict, and its results stand as long as the method does.
        """
        if wildcards.method != FOLLOWED:
            return wildcards.method
        methods = self.study.explain.methods
        try:
            chosen = read_followed(self.layout.followed)[wildcards.model].method
        except FileNotFoundError, DamagedFile, KeyError:
            chosen = None
        return chosen if chosen in methods else fallback(methods).method

    def method_revision(self, wildcards: Any) -> object:
        """A user's own method has no number, and so goes by the hash of its code."""
        method = self.method(wildcards)
        return self.survey.method_hashes.get(method) or builtin_methods()[method].revision

    def start_layer(self, wildcards: Any) -> int | None:
        """None for a method that has no use for it, so that changing it does not outdate that method."""
        method = builtin_methods().get(self.method(wildcards))
        return self.study.explain.start_layer if method and method.uses_start_layer else None

    def contrast(self, wildcards: Any) -> object:
        """Given only where it applies, so that it outdates no other maps."""
        return True if is_signed(self.method(wildcards)) and self.study.explain.contrast else _LEFT_OUT

    def own_method(self, wildcards: Any) -> tuple[Path, str] | None:
        """The file of a user's own method, and the hash that it had when the run was planned."""
        method = self.method(wildcards)
        path = self.study.explain.custom.get(method)
        return (path, self.survey.method_hashes[method]) if path else None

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
        settings["enrichment"]["model"] = self.study.mined.model
        for name, entry in self.study.models.items():
            settings["models"][name] = entry.model_dump(exclude_unset=True)
            if Path(entry.source or "").is_absolute():
                settings["models"][name]["source"] = "a folder"
            if Path(entry.tokenizer or "").is_absolute():
                settings["models"][name]["tokenizer"] = "a folder"
            if entry.checkpoints:
                settings["models"][name]["checkpoints"] = _short_names(entry.checkpoints)
            if entry.source and self.study.training_of(name).lora:
                own = settings["models"][name].setdefault("training", {})
                own["learning_rate"] = self.study.training_of(name).learning_rate
        return settings

    def costs(self, model: str) -> Costs:
        most = self.max_tokens(model)
        framing = 2
        longest = min(most, self.outline.longest_text // _FEWEST_BYTES_PER_TOKEN + framing)
        mean = min(most, round(self.outline.mean_text / _BYTES_PER_TOKEN) + framing)
        return Costs.of(self.survey.origins[model].architecture, longest, mean)

    @property
    def largest_model(self) -> str:
        """The one that sizes a job which runs every model in turn."""
        return max(self.study.models, key=lambda model: self.costs(model).inference_mb())

    def max_tokens(self, model: str) -> int:
        return max_tokens_of(self.study.training_of(model), self.survey.origins[model].architecture)


def _short_names(checkpoints: list[str]) -> list[str]:
    """Hub names whole, and of folders only what tells them apart."""
    parents = [Path(name).parent for name in checkpoints if Path(name).is_absolute()]
    shared = commonpath(parents) if parents else ""
    return [str(Path(name).relative_to(shared)) if Path(name).is_absolute() else name for name in checkpoints]


def languages_folder(home: Path) -> Path:
    return home / "resources" / "languages"
