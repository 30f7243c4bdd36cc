"""Finds the analyses' sections of the report.

An analysis's section.html says where it goes by the names of its macros:

    warnings(model)     under a model's opening answer
    summary()           after all the opening answers
    before_models()     a chapter before the text explorer
    about_model(model)  in a model's chapter
    after_models()      a chapter after the models'

It sets `order`, by which the sections in one place are sorted, and `title` if it has a chapter. Any other macro's name
starts with an underscore. The section.py beside it, if there is one, is its `findings`.
"""

from collections.abc import Mapping
from importlib import import_module
from typing import Any, NamedTuple

from jinja2.runtime import Macro

from seedlens.report.environment import environment
from seedlens.report.sources import ANALYSES

_CHAPTERS = ("before_models", "after_models")
PLACES = ("warnings", "summary", "about_model", *_CHAPTERS)


class Section(NamedTuple):
    """What one analysis puts in one place."""

    analysis: str
    title: str | None
    order: int
    render: Macro


def sections_by_place(context: Mapping[str, Any]) -> dict[str, list[Section]]:
    """The sections in each place, in order. Their templates can use the names in `context`."""
    placed: dict[str, list[Section]] = {place: [] for place in PLACES}
    for path in sorted(ANALYSES.glob("*/section.html")):
        for place, section in _load(path.parent.name, context).items():
            placed[place].append(section)
    for sections in placed.values():
        sections.sort(key=lambda section: section.order)
    return placed


def _load(analysis: str, context: Mapping[str, Any]) -> dict[str, Section]:
    """One analysis's sections, by place."""
    variables = dict(context)
    if (ANALYSES / analysis / "section.py").exists():
        variables["findings"] = import_module(f"seedlens.analyses.{analysis}.section")
    template = f"{analysis}/section.html"
    declared = vars(environment().get_template(template).make_module(variables))
    macros = {name: value for name, value in declared.items() if isinstance(value, Macro)}

    # Without these checks, a slip would leave a section out of the page unnoticed.
    if not macros or not macros.keys() <= set(PLACES):
        raise ValueError(f"{template} has the macros {list(macros)}. Name each after a place: {', '.join(PLACES)}.")
    if "order" not in declared:
        raise ValueError(f"{template} must set `order`.")
    if macros.keys() & _CHAPTERS and "title" not in declared:
        raise ValueError(f"{template} has a chapter, so it must set `title`.")
    return {
        place: Section(analysis, declared.get("title"), declared["order"], macro) for place, macro in macros.items()
    }
