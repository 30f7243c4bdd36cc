"""Refuse a study that cannot finish, before its first long job."""

from importlib.util import find_spec
from pathlib import Path

from seedlens.encoder.architecture import Architecture
from seedlens.errors import InputError
from seedlens.study import StudySettings


def check_language(language: str) -> None:
    spacy = find_spec("spacy")  # located, not imported: importing it takes seconds
    if spacy and spacy.origin:
        known = sorted(path.parent.name for path in Path(spacy.origin).parent.glob("lang/*/__init__.py"))
        if language not in known:
            raise InputError(f"language: spaCy has no {language!r}. Use `xx` for any, or one of: {' '.join(known)}.")


def check_fit(study: StudySettings, model: str, architecture: Architecture) -> None:
    if (study.training.max_tokens or 0) > architecture.max_tokens:
        raise InputError(
            f"training.max_tokens is {study.training.max_tokens}, but the model {model} reads at most "
            f"{architecture.max_tokens} tokens. Lower it, or remove it to use the model's limit."
        )
    if study.explain.start_layer >= architecture.layers:
        raise InputError(
            f"explain.start_layer is {study.explain.start_layer}, but the layers of the model {model} are "
            f"0 to {architecture.layers - 1}. Choose one of those."
        )
