"""Find and read a study file."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import yaml
lazy from snakemake.exceptions import WorkflowError
lazy from snakemake.utils import update_config

from seedlens.errors import InputError
from seedlens.pipeline.fingerprint import PACKAGE
from seedlens.pipeline.snakemake_internals import read_config
from seedlens.settings.study import StudySettings

_MERGE_KEY = "<<"


def workflow_folder() -> Path:
    """The Snakefile is inside an installed wheel, and at the top of a checkout."""
    bundled = PACKAGE / "bundled"
    return bundled if bundled.is_dir() else PACKAGE.parents[1]


def default_study() -> Path:
    """The study file of a command that names none."""
    here = [path for path in (Path("config.yaml"), Path("study.yaml")) if path.exists()]
    return here[0] if here else workflow_folder() / "config.yaml"


def read_study(path: Path, changes: Mapping[str, Any] = frozendict()) -> StudySettings:
    """`changes` replace the file's settings, as Snakemake's `--config` does."""
    settings = read_settings(path)
    refuse_repeated_keys(path)
    update_config(settings, changes)
    return StudySettings.parse(settings, path)


def read_settings(path: Path) -> dict[str, Any]:
    try:
        return read_config(path)
    except (WorkflowError, UnicodeError, OSError) as error:
        raise InputError(f"Cannot read the study file {path}. {error.__context__ or error}") from None


def refuse_repeated_keys(path: Path) -> None:
    """YAML and JSON readers keep the last value without a word, and so drop a whole section that was given first."""
    document = yaml.compose(path.read_text().replace("\t", " "))  # JSON is YAML, but for its tabs
    for mapping in _mappings(document, set()):
        lines: dict[str, int] = {}
        for key, _ in mapping.value:
            name = str(key.value)
            line = key.start_mark.line + 1
            if name in lines and name != _MERGE_KEY:
                where = f"on line {line}" if lines[name] == line else f"on lines {lines[name]} and {line}"
                raise InputError(f"The study file {path} gives `{name}` twice, {where}. Keep one, or merge them.")
            lines[name] = line


def _mappings(node: yaml.Node | None, seen: set[yaml.Node]) -> Iterator[yaml.MappingNode]:
    """`seen` keeps an alias from being followed again."""
    if node is None or node in seen:
        return
    seen.add(node)
    if isinstance(node, yaml.MappingNode):
        yield node
        for _, value in node.value:
            yield from _mappings(value, seen)
    elif isinstance(node, yaml.SequenceNode):
        for item in node.value:
            yield from _mappings(item, seen)
