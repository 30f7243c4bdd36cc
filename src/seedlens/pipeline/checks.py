"""Refuse a study that cannot finish, before its first long job."""

import ast
from importlib.util import find_spec
from pathlib import Path

from seedlens.complexity.recognizers import RECOGNIZERS
from seedlens.errors import InputError
from seedlens.explain.registry import builtin_methods
from seedlens.models.architecture import Architecture
from seedlens.pipeline.fingerprint import code_hash
from seedlens.settings.study import StudySettings


def check_names(study: StudySettings) -> None:
    """The methods and the recognizer, which the settings cannot check since they lie below both."""
    builtin = builtin_methods()
    taken = study.explain.custom.keys() & {*builtin, "random"}
    if taken:
        raise InputError(f"explain.custom: the name {min(taken)!r} is taken. Choose another.")
    for method in study.explain.methods:
        _check_choice("explain.methods", method, [*builtin, *study.explain.custom])
    _check_choice("complexity.recognizer", study.complexity.recognizer, list(RECOGNIZERS))


def _check_choice(setting: str, given: str, offered: list[str]) -> None:
    if given not in offered:
        raise InputError(f"{setting}: {given!r} is not one of: {', '.join(offered)}.")


def check_language(language: str) -> None:
    spacy = find_spec("spacy")  # located, not imported: importing it takes seconds
    if spacy and spacy.origin:
        known = sorted(path.parent.name for path in Path(spacy.origin).parent.glob("lang/*/__init__.py"))
        if language not in known:
            raise InputError(f"language: spaCy has no {language!r}. Use `xx` for any, or one of: {' '.join(known)}.")


def method_hash(name: str, path: Path) -> str:
    """The code hash of a user's own method. Its file is read here, and run only by the jobs that use it."""
    try:
        tree = ast.parse(path.read_bytes())
    except (OSError, SyntaxError) as error:
        raise InputError(f"explain.custom.{name}: cannot read {path} as Python ({error}). Correct it.") from None
    if not any(isinstance(node, ast.FunctionDef) and node.name == "explain" for node in tree.body):
        raise InputError(f"explain.custom.{name}: {path} must define `def explain(model, ids, target)`. Add it.")
    return code_hash(path)


def check_fit(study: StudySettings, model: str, architecture: Architecture) -> None:
    training = study.training_of(model)
    if training.frozen_layers > architecture.layers:
        raise InputError(
            f"training.frozen_layers is {training.frozen_layers}, but the model {model} has {architecture.layers} "
            "layers. Lower it."
        )
    if (training.max_tokens or 0) > architecture.max_tokens:
        raise InputError(
            f"training.max_tokens is {training.max_tokens}, but the model {model} reads at most "
            f"{architecture.max_tokens} tokens. Lower it, or remove it to use the model's limit."
        )
    methods = [method for name, method in builtin_methods().items() if name in study.explain.methods]
    if any(method.uses_start_layer for method in methods) and study.explain.start_layer >= architecture.layers:
        raise InputError(
            f"explain.start_layer is {study.explain.start_layer}, but the layers of the model {model} are "
            f"0 to {architecture.layers - 1}. Choose one of those."
        )
