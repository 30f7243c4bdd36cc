"""A results folder belongs to one study file, so that another with the same `name` cannot replace its results."""

import os
from contextlib import suppress
from pathlib import Path

from seedlens.errors import InputError
from seedlens.pipeline.study_file import read_settings
from seedlens.storage.contents import Contents, Owner
from seedlens.storage.layout import Layout


def owner_for(study_file: Path) -> Owner:
    return Owner(os.path.relpath(study_file), written_name(study_file))


def check_owner(layout: Layout, study_file: Path) -> None:
    """A study file gives its folder up by being renamed, deleted or given another `name`."""
    contents = Contents.load_if_whole(layout)
    if not contents or not contents.owner:
        return
    other = Path(contents.owner.path)
    is_another = other.is_file() and other.resolve() != study_file.resolve()
    if is_another and written_name(other) == contents.owner.name:
        raise InputError(
            f"{layout.root} holds the results of {other}, which has the same `name` as {os.path.relpath(study_file)}. "
            f"Give one of them another name. If this file replaces {other}, delete or rename that one."
        )


def written_name(study_file: Path) -> str | None:
    with suppress(InputError):
        name = read_settings(study_file).get("name")
        return None if name is None else str(name)
    return None
