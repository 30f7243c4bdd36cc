"""The sections of a study file. Each setting's docstring is its line in the manual and the JSON Schema."""

import codecs
import difflib
import math
import re
from collections.abc import Mapping
from itertools import product
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, field_validator, model_validator

from seedlens.errors import InputError
from seedlens.settings.values import (
    Checksum,
    Count,
    LearningRate,
    MethodName,
    Name,
    OneOrMore,
    Seeds,
    Source,
    as_list,
    or_just,
)
from seedlens.storage.downloads import is_url

DEFAULT_MAX_TOKENS = 512
MAX_SEARCH_POINTS = 1000
MAX_ADDED_FEATURES = 30
STREAMS = ("head", "order", "dropout")


def known_encoding(encoding: str) -> str:
    """Python's own name for a text encoding that a user gave."""
    try:
        return codecs.lookup(encoding).name
    except LookupError:
        raise InputError(f"unknown encoding {encoding!r}; usual ones are utf-8, cp1252 and utf-16") from None


class Section(BaseModel):
    """A part of the study file, which refuses an unknown key and suggests the nearest."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, coerce_numbers_to_str=True, allow_inf_nan=False, use_attribute_docstrings=True
    )

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: Any) -> Any:
        if given is None:  # a section whose lines are all commented out
            return {}
        if not isinstance(given, Mapping):
            return given
        for key in given:
            if key not in cls.model_fields:
                near = difflib.get_close_matches(str(key).lower(), cls.model_fields, n=1)
                hint = f"did you mean `{near[0]}`?" if near else f"the keys are {', '.join(cls.model_fields)}"
                raise ValueError(f"unknown key `{key}`; {hint}")
        return given


class CorpusSettings(Section):
    path: Source
    """A file, a folder or an address."""
    checksum: Checksum | None = None
    """`sha256:...`, or `git:...` for a Git blob's id. An address needs one."""
    text: str = "text"
    """The column of texts."""
    label: str = "label"
    """The column of labels."""
    id: str | None = "id"
    """The column that gives `text_id`. If it is absent or has blanks or repeats, a text is named by its hash."""
    split: str | None = "split"
    """The column that assigns splits, if the file has it. `null` ignores it."""
    rationale: str | None = None
    """The column of words that people marked. By default `rationale`, `rationales` or `rationale_words`."""
    encoding: Annotated[str, AfterValidator(known_encoding)] = "utf-8"
    """Such as `cp1252` or `utf-16`. It applies to out-of-domain files too."""
    out_of_domain: dict[Name, Path] = {}
    """For each name, another file with the same columns. It is used whole."""
    relabel: dict[str, str] = {}
    """Renames labels, as in `{chron: opinion, "*": news}`. `*` is any label that is neither renamed nor a new name."""
    balance: bool = False
    """Undersample train, validation and test to equal classes."""
    replace_urls: bool = False
    """Replace web addresses by `<URL>`."""
    replace_numbers: bool = False
    """Replace numbers by `NBR`."""

    @model_validator(mode="after")
    def _pinned(self) -> Self:
        if is_url(self.path) and not self.checksum:
            raise ValueError("a corpus given by its address needs a `checksum`, such as `sha256:...`")
        return self


class TrainingSettings(Section):
    learning_rate: LearningRate = 2e-5
    """It decays linearly to zero."""
    batch_size: Count = 4
    """Texts in each step."""
    epochs: Count = 2
    """Passes over the training set."""
    max_tokens: int | None = Field(None, ge=4)
    """Longer texts are truncated. By default 512, or the model's limit; more than that limit is refused."""
    weight_decay: float = Field(0.01, ge=0, le=1)
    """On every weight that trains."""
    dropout: float = Field(0.1, ge=0, lt=1)
    """At every site, whatever the checkpoint's config says."""
    max_grad_norm: float = Field(1.0, gt=0)
    """The gradient's norm is clipped to it."""
    frozen_layers: int = Field(0, ge=0)
    """This many of the lowest layers do not train, nor then do the embeddings."""
    head_first: bool = False
    """Fit the last linear layer on the pretrained features before fine-tuning."""
    precision: Literal["float32", "bfloat16"] = "float32"
    """`bfloat16` trains faster on hardware that has it. Weights, predictions and explanations stay in float32."""


class ModelSettings(Section):
    source: str | None = None
    """A hub name or a folder. `NAME: SOURCE` is short for it."""
    revision: str | None = None
    """A hub model's commit, branch or tag. The report gives the commit that was used."""
    training: TrainingSettings = TrainingSettings.model_validate({})
    """Any `training` settings that differ for this model. The others are the study's."""
    seeds: Seeds | None = None
    """Its own seeds, in place of the study's."""
    average: str | None = None
    """In place of a source: another model, whose seeds' weights are averaged."""
    group: int = Field(2, ge=2)
    """How many seeds go into each average."""

    @model_validator(mode="after")
    def _trained_or_averaged(self) -> Self:
        given = self.model_fields_set
        is_trained = self.source and given <= {"source", "revision", "training", "seeds"}
        is_averaged = self.average and given <= {"average", "group"}
        if not (is_trained or is_averaged):
            raise ValueError(
                "give a `source`, with `revision`, `training` and `seeds` if you like; or `average` and `group`"
            )
        return self


class SearchSettings(Section):
    learning_rate: Annotated[list[LearningRate], OneOrMore] = []
    """Values to try on seed 0."""
    batch_size: Annotated[list[Count], OneOrMore] = []
    """Values to try on seed 0."""
    epochs: Annotated[list[Count], OneOrMore] = []
    """Values to try on seed 0."""

    @model_validator(mode="after")
    def _not_too_large(self) -> Self:
        if math.prod(len(values) or 1 for _, values in self) > MAX_SEARCH_POINTS:
            raise ValueError(f"the grid has over {MAX_SEARCH_POINTS} points; list fewer values")
        return self

    def points(self) -> dict[str, dict[str, float]]:
        """Each combination, under a name fit for a file, from the smallest values up."""
        axes = {key: sorted(set(values)) for key, values in self if values}
        if not axes:
            return {}
        grid = [dict(zip(axes, values, strict=True)) for values in product(*axes.values())]
        return {"_".join(f"{key}-{value}" for key, value in point.items()): point for point in grid}


class ExplainSettings(Section):
    methods: list[MethodName] = Field(["lrp"], min_length=1)
    """Built-in or custom methods. Analyses that use just one take `lrp`, or else the first."""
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
    """By default `lrp`, or else the first."""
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
    """How many of the explained texts have their top words masked."""
    seeds: int = Field(5, ge=0)
    """On how many equivalent models. 0 skips it."""


class RandomnessSettings(Section):
    model: str | None = None
    """The model to train again with one random stream varying; by default the first."""
    seeds: int = Field(0, ge=0)
    """Models for each stream, which costs 3 × (seeds − 1) trainings. Intervals need 4."""
