"""`seedlens schema`: the study file's settings, from the classes that check them."""

import json
from collections.abc import Iterator

from pydantic import BaseModel

from seedlens.settings.sections import ModelSettings
from seedlens.settings.study import StudySettings


def json_schema() -> str:
    return json.dumps(StudySettings.model_json_schema(), indent=1, ensure_ascii=False)


def settings_table() -> str:
    """In Markdown."""
    return "\n".join(["| key | default | meaning |", "|---|---|---|", *_rows(StudySettings, "")])


def _rows(section: type[BaseModel], prefix: str) -> Iterator[str]:
    for name, field in section.model_fields.items():
        if name == "models":
            yield from _rows(ModelSettings, "models.NAME.")
        elif field.description:
            default = 10 if prefix + name == "seeds" else field.default
            is_blank = field.is_required() or default in (None, [], {}) or isinstance(default, BaseModel)
            shown = "" if is_blank else f"`{json.dumps(default)}`".replace('"', "")
            yield f"| `{prefix}{name}` | {'required' if field.is_required() else shown} | {field.description} |"
        elif isinstance(field.annotation, type):
            yield from _rows(field.annotation, f"{prefix}{name}.")
