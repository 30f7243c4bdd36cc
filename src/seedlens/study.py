"""The study file: every setting, its default and its limits."""

import codecs
import difflib
import math
import re
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import product
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    field_validator,
    model_validator,
)

from seedlens.downloads import is_url
from seedlens.errors import InputError
from seedlens.explain.names import METHODS, RECOGNIZERS

MAX_SEEDS = 10_000
DEFAULT_MAX_TOKENS = 512
MAX_SEARCH_POINTS = 1000
MAX_ADDED_FEATURES = 30
STREAMS = ("head", "order", "dropout")


def _file_name(name: str) -> str:
    if not re.fullmatch(r"\w[\w.-]{0,63}", name):
        raise ValueError(f"{name!r} names a file, so use up to 64 letters, digits, `_`, `-` and `.`")
    return name


def _checksum(checksum: str) -> str:
    if not re.fullmatch(r"sha256:[0-9a-f]{64}|git:[0-9a-f]{40}", checksum.lower()):
        raise ValueError("write `sha256:` and 64 hexadecimal digits, or `git:` and the 40 of a Git blob")
    return checksum.lower()


def _count_or_list(seeds: Any) -> Any:
    if isinstance(seeds, list):
        return seeds
    if not str(seeds).isdecimal() or not 1 <= int(seeds) <= MAX_SEEDS:
        raise ValueError(f"give a number of seeds from 1 to {MAX_SEEDS}, or a list such as [0, 1, 2]")
    return list(range(int(seeds)))


def _distinct(seeds: list[int]) -> list[int]:
    if len(set(seeds)) < len(seeds):
        raise ValueError("a seed is listed twice; remove one")
    return sorted(seeds)


def _one_of(offered: Sequence[str], given: str) -> str:
    if given.lower() not in offered:
        raise ValueError(f"{given!r} is not one of: {', '.join(offered)}")
    return given.lower()


def _or_just(key: str) -> BeforeValidator:
    """Lets a section be written as the value of its main key."""
    return BeforeValidator(lambda given: {key: given} if isinstance(given, str) else given)


Name = Annotated[str, AfterValidator(_file_name)]
Method = Annotated[Name, AfterValidator(str.lower)]
Checksum = Annotated[str, AfterValidator(_checksum)]
Source = Annotated[str, BeforeValidator(str)]  # a path or an address
LearningRate = Annotated[float, Field(gt=0, lt=1)]
Count = Annotated[int, Field(ge=1)]
Seeds = Annotated[
    list[Annotated[int, Field(ge=0, lt=2**32)]],
    Field(min_length=1, max_length=MAX_SEEDS),
    BeforeValidator(_count_or_list),
    AfterValidator(_distinct),
]
OneOrMore = BeforeValidator(lambda given: given if isinstance(given, list) else [given])


class _Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: Any) -> Any:
        if given is None:  # a section whose lines are all commented out
            return {}
        for key in given if isinstance(given, Mapping) else ():
            if key not in cls.model_fields:
                near = difflib.get_close_matches(str(key).lower(), cls.model_fields, n=1)
                hint = f"did you mean `{near[0]}`?" if near else f"the keys are {', '.join(cls.model_fields)}"
                raise ValueError(f"unknown key `{key}`; {hint}")
        return given


class CorpusSettings(_Section):
    path: Source
    checksum: Checksum | None = None
    text: str = "text"
    label: str = "label"
    id: str | None = "id"
    split: str | None = "split"
    rationale: str | None = None
    encoding: str = "utf-8"
    out_of_domain: dict[Name, Path] = {}
    relabel: dict[str, str] = {}
    balance: bool = False
    replace_urls: bool = False
    replace_numbers: bool = False

    @model_validator(mode="after")
    def _pinned(self) -> Self:
        if is_url(self.path) and not self.checksum:
            raise ValueError("a corpus given by its address needs a `checksum`, such as `sha256:...`")
        return self

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, encoding: str) -> str:
        try:
            return codecs.lookup(encoding).name
        except LookupError:
            raise ValueError(f"unknown encoding {encoding!r}; usual ones are utf-8, cp1252 and utf-16") from None


class TrainingSettings(_Section):
    learning_rate: LearningRate = 2e-5
    batch_size: Count = 4
    epochs: Count = 2
    max_tokens: int | None = Field(None, ge=4)
    weight_decay: float = Field(0.01, ge=0, le=1)
    dropout: float = Field(0.1, ge=0, lt=1)
    max_grad_norm: float = Field(1.0, gt=0)
    frozen_layers: int = Field(0, ge=0)
    head_first: bool = False


class ModelSettings(_Section):
    source: str | None = None
    training: TrainingSettings = TrainingSettings.model_validate({})  # only the keys that are given count
    seeds: Seeds | None = None
    average: str | None = None
    group: int = Field(2, ge=2)

    @model_validator(mode="after")
    def _trained_or_averaged(self) -> Self:
        given = self.model_fields_set
        if not (self.source and given <= {"source", "training", "seeds"}) and not (
            self.average and given <= {"average", "group"}
        ):
            raise ValueError("give a `source`, with `training` and `seeds` if you like; or `average` and `group`")
        return self


class SearchSettings(_Section):
    learning_rate: Annotated[list[LearningRate], OneOrMore] = []
    batch_size: Annotated[list[Count], OneOrMore] = []
    epochs: Annotated[list[Count], OneOrMore] = []

    @model_validator(mode="after")
    def _not_too_large(self) -> Self:
        if math.prod(len(values) or 1 for _, values in self) > MAX_SEARCH_POINTS:
            raise ValueError(f"the grid has over {MAX_SEARCH_POINTS} points; list fewer values")
        return self

    def points(self) -> dict[str, dict[str, float]]:
        """Each combination, under a name fit for a file, from the smallest values up."""
        axes = {key: sorted(set(values)) for key, values in self if values}
        grid = [dict(zip(axes, values, strict=True)) for values in product(*axes.values())] if axes else []
        return {"_".join(f"{key}-{value}" for key, value in point.items()): point for point in grid}


class ExplainSettings(_Section):
    methods: list[Method] = Field(["lrp"], min_length=1)
    texts: int = Field(1000, ge=1)
    start_layer: int = Field(1, ge=0)
    custom: dict[Method, Path] = {}

    @model_validator(mode="after")
    def _known_methods(self) -> Self:
        if taken := self.custom.keys() & {*METHODS, "random"}:
            raise ValueError(f"custom: the name {min(taken)!r} is taken; choose another")
        for method in self.methods:
            _one_of([*METHODS, *self.custom], method)
        return self

    @field_validator("methods", mode="before")
    @classmethod
    def _each_once(cls, methods: Any) -> Any:
        listed = methods if isinstance(methods, list) else [methods]
        return list(dict.fromkeys(str(method).lower() for method in listed))


class StabilitySettings(_Section):
    splits: int = Field(10_000, ge=100, le=100_000)
    top_words: int = Field(5, ge=1)


class LexiconSettings(_Section):
    path: Source  # or `download`, for a lexicon that the language knows
    checksum: Checksum | None = None
    word: str | None = None
    score: str | None = None


class FeatureSettings(_Section):
    measure: Literal["share", "mean", "type_token_ratio", "word_length"] = "share"
    words: list[str] | Path = []
    lemmas: list[str] | Path = []
    tags: Annotated[list[Annotated[str, AfterValidator(str.upper)]], OneOrMore] = []
    morphology: Annotated[list[Annotated[str, Field(pattern=r"^[A-Z]\S*=[A-Z\d]\w*$")]], OneOrMore] = []
    pattern: str | None = None
    lexicon: Annotated[list[str], OneOrMore] = []

    @field_validator("words", "lemmas", mode="before")
    @classmethod
    def _no_booleans(cls, given: Any) -> Any:
        if isinstance(given, list) and any(isinstance(word, bool | None) for word in given):
            raise ValueError("YAML does not read on, off, yes, no, true, false or null as words: put them in quotes")
        return given

    @model_validator(mode="after")
    def _measurable(self) -> Self:
        if self.measure == "mean" and not self.lexicon:
            raise ValueError("`measure: mean` needs a `lexicon` with scores")
        if self.measure == "share" and not any(value for key, value in self if key != "measure"):
            raise ValueError("give `words`, `lemmas`, `tags`, `morphology`, a `pattern` or a `lexicon`")
        try:
            re.compile(self.pattern or "")
        except re.error as error:
            raise ValueError(f"the pattern is not a regular expression ({error})") from None
        return self


class LinguisticSettings(_Section):
    tagger: str | None = None
    lexicons: dict[Name, Annotated[LexiconSettings, _or_just("path")]] = {}
    features: dict[str, FeatureSettings] = {}


class EnrichmentSettings(_Section):
    model: str | None = None
    method: Method | None = None
    seeds: int = Field(10, ge=0)
    texts: Count = 1000
    features: int = Field(MAX_ADDED_FEATURES, ge=1, le=MAX_ADDED_FEATURES)


class ComplexitySettings(_Section):
    texts: int = Field(200, ge=0)
    recognizer: Annotated[str, AfterValidator(partial(_one_of, RECOGNIZERS))] = RECOGNIZERS[0]
    pruning_tokens: Count = 20_000
    model: str | None = None
    truth_texts: int = Field(30, ge=0)
    monitor_texts: int = Field(400, ge=10)


class FaithfulnessSettings(_Section):
    texts: Count = 100
    seeds: int = Field(5, ge=0)


class RandomnessSettings(_Section):
    model: str | None = None
    seeds: int = Field(0, ge=0)


class StudySettings(_Section):
    name: Name
    language: Annotated[str, AfterValidator(str.lower)] = "xx"
    corpus: CorpusSettings
    models: dict[Name, Annotated[ModelSettings, _or_just("source")]] = Field(min_length=1)
    seeds: Seeds = list(range(10))
    device: Literal["auto", "cpu", "cuda"] = "auto"
    training: TrainingSettings = TrainingSettings.model_validate({})
    search: SearchSettings = SearchSettings.model_validate({})
    explain: ExplainSettings = ExplainSettings.model_validate({})
    stability: StabilitySettings = StabilitySettings.model_validate({})
    linguistic: LinguisticSettings = LinguisticSettings.model_validate({})
    enrichment: EnrichmentSettings = EnrichmentSettings.model_validate({})
    complexity: ComplexitySettings = ComplexitySettings.model_validate({})
    faithfulness: FaithfulnessSettings = FaithfulnessSettings.model_validate({})
    randomness: RandomnessSettings = RandomnessSettings.model_validate({})

    @model_validator(mode="after")
    def _entries_fit_together(self) -> Self:
        for name, entry in self.models.items():
            if entry.average and entry.average not in self.trained:
                raise ValueError(f"models.{name}.average: choose a model with a `source`: {', '.join(self.trained)}")
            if entry.average and len(self.seeds_of(name)) < 2:
                raise ValueError(
                    f"models.{name}: two averages of {entry.group} seeds need {2 * entry.group} seeds of "
                    f"{entry.average}. Raise `seeds` or lower `group`"
                )
            for key, values in self.search:
                if values and key in entry.training.model_fields_set:
                    raise ValueError(f"models.{name}.training.{key}: `search` chooses it too. Remove one of the two")
        for section in ("randomness", "complexity"):
            if getattr(self, section).model not in (None, *self.trained):
                raise ValueError(f"{section}.model: choose a model with a `source`: {', '.join(self.trained)}")
        model, seeds = self.varied
        if self.randomness.seeds == 1 or len(seeds) < self.randomness.seeds:
            raise ValueError(f"randomness.seeds: give from 2 to the {len(self.seeds_of(model))} seeds of {model}")
        return self

    @model_validator(mode="after")
    def _enriched_from_the_study(self) -> Self:
        for key, offered in (("model", list(self.models)), ("method", self.explain.methods)):
            if getattr(self.enrichment, key) not in (None, *offered):
                raise ValueError(f"enrichment.{key}: choose one that the study has: {', '.join(offered)}")
        return self

    @property
    def trained(self) -> list[str]:
        """The models that are fine-tuned, and not averaged from others."""
        return [name for name, entry in self.models.items() if entry.source]

    def seeds_of(self, model: str) -> list[int]:
        """Averaged models are numbered from 0."""
        entry = self.models[model]
        if entry.average:
            return list(range(len(self.seeds_of(entry.average)) // entry.group))
        return entry.seeds or self.seeds

    def averaged_seeds(self, model: str, number: int) -> list[int]:
        entry = self.models[model]
        return self.seeds_of(str(entry.average))[number * entry.group : (number + 1) * entry.group]

    def source_of(self, model: str) -> str:
        return str(self.models[self.models[model].average or model].source)

    def training_of(self, model: str) -> TrainingSettings:
        own = self.models[self.models[model].average or model].training
        return self.training.model_copy(update=own.model_dump(exclude_unset=True))

    @property
    def main_method(self) -> str:
        """For the analyses that use only one."""
        return "lrp" if "lrp" in self.explain.methods else self.explain.methods[0]

    @property
    def varied(self) -> tuple[str, list[int]]:
        """The model and seeds that are trained again with one random stream varying."""
        model = self.randomness.model or self.trained[0]
        return model, self.seeds_of(model)[: self.randomness.seeds]

    @property
    def mined(self) -> tuple[str, str, list[int]]:
        """The model, method and seeds whose explanations enrich LING-LR."""
        model = self.enrichment.model or next(iter(self.models))
        return model, self.enrichment.method or self.main_method, self.seeds_of(model)[: self.enrichment.seeds]

    @classmethod
    def parse(cls, config: Mapping[str, Any], file: Path) -> Self:
        """Check the contents of the study file `file`, and resolve its paths against that file's folder."""
        try:
            study = cls.model_validate(config)
        except ValidationError as error:
            problems = "".join(f"\n  {_describe(problem)}" for problem in error.errors())
            raise InputError(f"The study file {file} needs correcting:{problems}") from None

        return study._located(file.parent)

    def _located(self, folder: Path) -> Self:
        def locate(path: Path | str) -> str:
            return str(path if is_url(str(path)) else (folder / Path(path).expanduser()).resolve())

        plain = self.model_dump()
        plain["models"] = {name: entry.model_dump(exclude_unset=True) for name, entry in self.models.items()}
        corpus, linguistic = plain["corpus"], plain["linguistic"]
        corpus["path"] = locate(corpus["path"])
        corpus["out_of_domain"] = {name: locate(path) for name, path in corpus["out_of_domain"].items()}
        for entry in map(plain["models"].get, self.trained):
            if entry["source"].startswith((".", "/", "~")) or Path(locate(entry["source"])).is_dir():
                entry["source"] = locate(entry["source"])
        plain["explain"]["custom"] = {name: locate(path) for name, path in self.explain.custom.items()}
        for lexicon in linguistic["lexicons"].values():
            lexicon["path"] = "download" if lexicon["path"].lower() == "download" else locate(lexicon["path"])
        for feature in linguistic["features"].values():
            feature |= {key: locate(value) for key, value in feature.items() if isinstance(value, Path)}
        return self.model_validate(plain)


def _describe(problem: Mapping[str, Any]) -> str:
    place = ".".join(str(part) for part in problem["loc"] if part != "[key]")
    message = problem["msg"].removeprefix("Value error, ")
    if problem["type"] == "missing":
        message = "this key is required"
    elif problem["type"] in ("dict_type", "model_type"):
        message = f"write `key: value` pairs here, not {problem['input']!r}"
    elif problem["type"] != "value_error":
        message += f", not {problem['input']!r:.60}"
    return f"{place}: {message}" if place else message
