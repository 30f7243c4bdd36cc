"""The study file: every setting, its default and its limits."""

import codecs
import difflib
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError, field_validator, model_validator

from seedlens.errors import InputError

MAX_SEEDS = 10_000
DEFAULT_MAX_TOKENS = 512


def _file_name(name: str) -> str:
    if not re.fullmatch(r"\w[\w.-]{0,63}", name):
        raise ValueError(f"{name!r} names a file, so use up to 64 letters, digits, `_`, `-` and `.`")
    return name


Name = Annotated[str, AfterValidator(_file_name)]
Method = Literal["lrp", "lrp-broadcast"]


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
    path: Path
    text: str = "text"
    label: str = "label"
    id: str | None = "id"
    split: str | None = "split"
    encoding: str = "utf-8"
    out_of_domain: dict[Name, Path] = {}
    balance: bool = False
    replace_urls: bool = False
    replace_numbers: bool = False

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, encoding: str) -> str:
        try:
            return codecs.lookup(encoding).name
        except LookupError:
            raise ValueError(f"unknown encoding {encoding!r}; usual ones are utf-8, cp1252 and utf-16") from None


class TrainingSettings(_Section):
    learning_rate: float = Field(2e-5, gt=0, lt=1)
    batch_size: int = Field(4, ge=1)
    epochs: int = Field(2, ge=1)
    max_tokens: int | None = Field(None, ge=4)
    weight_decay: float = Field(0.01, ge=0, le=1)
    dropout: float = Field(0.1, ge=0, lt=1)
    max_grad_norm: float = Field(1.0, gt=0)


class ExplainSettings(_Section):
    methods: list[Method] = Field(["lrp"], min_length=1)
    texts: int = Field(1000, ge=1)
    start_layer: int = Field(1, ge=0)

    @field_validator("methods", mode="before")
    @classmethod
    def _each_once(cls, methods: Any) -> Any:
        listed = methods if isinstance(methods, list) else [methods]
        return list(dict.fromkeys(str(method).lower() for method in listed))


class StabilitySettings(_Section):
    splits: int = Field(10_000, ge=100, le=100_000)
    top_words: int = Field(5, ge=1)


class StudySettings(_Section):
    name: Name
    language: Annotated[str, AfterValidator(str.lower)] = "xx"
    corpus: CorpusSettings
    models: dict[Name, str] = Field(min_length=1)
    seeds: list[Annotated[int, Field(ge=0, lt=2**32)]] = Field(list(range(10)), min_length=1, max_length=MAX_SEEDS)
    device: Literal["auto", "cpu", "cuda"] = "auto"
    training: TrainingSettings = TrainingSettings.model_validate({})
    explain: ExplainSettings = ExplainSettings.model_validate({})
    stability: StabilitySettings = StabilitySettings.model_validate({})

    @field_validator("seeds", mode="before")
    @classmethod
    def _count_or_list(cls, seeds: Any) -> Any:
        if isinstance(seeds, list):
            return seeds
        if not str(seeds).isdecimal() or not 1 <= int(seeds) <= MAX_SEEDS:
            raise ValueError(f"give a number of seeds from 1 to {MAX_SEEDS}, or a list such as [0, 1, 2]")
        return list(range(int(seeds)))

    @field_validator("seeds")
    @classmethod
    def _distinct(cls, seeds: list[int]) -> list[int]:
        if len(set(seeds)) < len(seeds):
            raise ValueError("a seed is listed twice; remove one")
        return sorted(seeds)

    @classmethod
    def parse(cls, config: Mapping[str, Any], file: Path) -> Self:
        """Check the contents of the study file `file`, and resolve its paths against that file's folder."""
        try:
            study = cls.model_validate(config)
        except ValidationError as error:
            problems = "".join(f"\n  {_describe(problem)}" for problem in error.errors())
            raise InputError(f"The study file {file} needs correcting:{problems}") from None

        def locate(path: Path | str) -> Path:
            return (file.parent / Path(path).expanduser()).resolve()

        paths = {name: locate(path) for name, path in study.corpus.out_of_domain.items()}
        corpus = study.corpus.model_copy(update={"path": locate(study.corpus.path), "out_of_domain": paths})
        models = {
            name: str(locate(source)) if source.startswith((".", "/", "~")) or locate(source).is_dir() else source
            for name, source in study.models.items()
        }
        return study.model_copy(update={"corpus": corpus, "models": models})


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
