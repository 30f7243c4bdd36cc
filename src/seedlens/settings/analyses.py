"""The sections of a study file that say what is explained and measured."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, field_validator, model_validator

from seedlens.settings.section import Section
from seedlens.settings.values import (
    MAX_SEEDS,
    Checksum,
    Count,
    MethodName,
    Name,
    OneOrMore,
    Source,
    as_list,
    or_just,
)

MAX_ADDED_FEATURES = 30
DEFAULT_METHODS = ("lrp", "attnlrp", "cp-lrp", "gradient-x-input", "gradient-norm")


class ExplainSettings(Section):
    methods: list[MethodName] = Field(list(DEFAULT_METHODS), min_length=1)
    """Built-in or custom methods, among which the verdict chooses. The default has `lrp` only where it is defined."""
    contrast: bool = True
    """Signed methods explain the class's logit less the mean of the others'. With `false`, the logit itself."""
    texts: int = Field(1000, ge=1)
    """The size of a stratified sample of the test set, the same for every seed."""
    start_layer: int = Field(1, ge=0)
    """The lowest layer in LRP's product, counted from 0."""
    custom: dict[MethodName, Path] = {}
    """For each name, a Python file that defines a method. List the name in `methods` too."""

    @field_validator("methods", mode="before", json_schema_input_type=str | list[str])
    @classmethod
    def _each_once(cls, methods: Any) -> Any:
        return list(dict.fromkeys(str(method).lower() for method in as_list(methods)))


class EquivalenceSettings(Section):
    rule: Literal["validation", "paper"] = "validation"
    """How the seeds that count are chosen: by paired tests on `validation`, or by the `paper`'s z on test accuracy."""


class StabilitySettings(Section):
    splits: int = Field(10_000, ge=100, le=100_000)
    """Random splits for the split-half correlation."""
    top_words: int = Field(5, ge=1)
    """How many top words are compared between two maps."""


class LexiconSettings(Section):
    path: Source  # or `download`, for a lexicon that the language knows
    checksum: Checksum | None = None
    word: str | None = None
    score: str | None = None


class FeatureSettings(Section):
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


class LinguisticSettings(Section):
    tagger: str | None = None
    """An installed spaCy pipeline, in place of the language's."""
    lexicons: dict[Name, Annotated[LexiconSettings, or_just("path", LexiconSettings)]] = {}
    """For each name, a file, an address or `download`."""
    features: dict[str, FeatureSettings] = {}
    """For each name, a feature to add or replace."""


class EnrichmentSettings(Section):
    model: str | None = None
    """The model whose explanations are mined; by default the first."""
    method: MethodName | None = None
    """By default the recommended one."""
    seeds: int = Field(10, ge=0)
    """How many of the first seeds are mined. 0 skips the mining."""
    texts: Count = 1000
    """How many training and validation texts each explains."""
    features: int = Field(MAX_ADDED_FEATURES, ge=1, le=MAX_ADDED_FEATURES)
    """The most that LING-LR-A adds; at most 30."""


class ComplexitySettings(Section):
    texts: int = Field(200, ge=0)
    """How many of the explained texts get key sets. 0 skips them, and the monitor."""
    recognizer: Annotated[str, AfterValidator(str.lower)] = "search"
    """`search`, `patterns`, `lrp`, `attention` or `random`."""
    pruning_tokens: Count = 20_000
    """The most tokens that the model reads to drop needless words from one text's key set."""
    model: str | None = None
    """The model that gets the ground truth and the monitor; by default the first."""
    truth_texts: int = Field(30, ge=0)
    """On how many short test texts every word and pair is tried."""
    monitor_texts: int = Field(400, ge=10)
    """How many validation, and then training, texts the monitor is fitted on."""


class FaithfulnessSettings(Section):
    texts: Count = 100
    """How many of the explained texts have their top words masked and deleted."""
    seeds: int = Field(5, ge=0)
    """On how many equivalent models. 0 skips it, and no method is then recommended."""


class ControlSettings(Section):
    texts: int = Field(30, ge=0)
    """How many of the explained texts are also explained by untrained models and under a random head. 0 skips it."""


class ClassWordSettings(Section):
    seeds: int = Field(4, ge=0)
    """How many of each model's first seeds say which words drive each class. 0 skips it."""
    texts: Count = 600
    """How many training and validation texts each explains, taken evenly from the classes."""


class PlantedSettings(Section):
    seeds: int = Field(0, ge=0, le=MAX_SEEDS)
    """Trainings on each of three planted shortcuts, for each model that has a `source`."""
    texts: Count = 100
    """How many of the explained texts get each shortcut."""


class RandomnessSettings(Section):
    model: str | None = None
    """The model to train again with one random stream varying; by default the first."""
    seeds: int = Field(0, ge=0)
    """Models for each stream, which costs 3 × (seeds − 1) trainings. Intervals need 4."""
