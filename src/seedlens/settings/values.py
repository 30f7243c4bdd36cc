"""The kinds of value that settings take, each with its checks and the short forms that it accepts."""

import re
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field

MAX_SEEDS = 10_000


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


def as_list(given: Any) -> list[Any]:
    """Lets a list of one be written as its only item."""
    return given if isinstance(given, list) else [given]


def or_just(key: str, section: Any) -> BeforeValidator:
    """Lets a section be written as the value of its main key."""
    return BeforeValidator(lambda given: {key: given} if isinstance(given, str) else given, str | section)


Name = Annotated[str, AfterValidator(_file_name)]
MethodName = Annotated[Name, AfterValidator(str.lower)]
Checksum = Annotated[str, AfterValidator(_checksum)]
Source = Annotated[str, BeforeValidator(str)]  # a path or an address
LearningRate = Annotated[float, Field(gt=0, lt=1)]
Count = Annotated[int, Field(ge=1)]
Seeds = Annotated[
    list[Annotated[int, Field(ge=0, lt=2**32)]],
    Field(min_length=1, max_length=MAX_SEEDS),
    BeforeValidator(_count_or_list, int | list[int]),
    AfterValidator(_distinct),
]
OneOrMore = BeforeValidator(as_list, float | str | list[float | str])
