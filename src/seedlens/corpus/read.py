"""A corpus file as rows of cleaned text, with one spelling for each label and split."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from seedlens.corpus import rationales
from seedlens.corpus.clean import MAX_CHARACTERS, Cleaning
from seedlens.corpus.readers.sheet import read_sheet
from seedlens.errors import InputError
from seedlens.settings.sections import CorpusSettings

TRAIN, VALIDATION, TEST = IN_DOMAIN = ("train", "validation", "test")
_SPLIT_SPELLINGS = {"dev": VALIDATION, "val": VALIDATION, "valid": VALIDATION, "training": TRAIN, "testing": TEST}


class Row(NamedTuple):
    path: Path
    line: int
    id: str | None
    text: str
    label: str
    split: str | None
    rationale: str


def cleaning_of(settings: CorpusSettings) -> Cleaning:
    return Cleaning(settings.replace_urls, settings.replace_numbers)


def read_rows(path: Path, settings: CorpusSettings, split: str | None = None) -> list[Row]:
    """Given `split`, the whole file belongs to it, whatever its own split column says."""
    required = [settings.text, settings.label]
    optional: list[str] = []
    for default, column in (("id", settings.id), ("split", None if split else settings.split)):
        if column:
            (optional if column == default or split else required).append(column)
    marked_in = [] if split else [settings.rationale] if settings.rationale else rationales.COLUMNS
    (required if settings.rationale else optional).extend(marked_in)
    sheet = read_sheet(path, required, optional, settings.encoding)
    if not any(sheet.columns[settings.text]):
        raise InputError(
            f"The column {settings.text!r} of {path} is empty. Set `corpus.text` to the one with the texts."
        )
    for row, text in enumerate(sheet.columns[settings.text]):
        if len(text) > MAX_CHARACTERS:
            raise sheet.error(
                row,
                f"the text {text[:30]!r}... has {len(text):,} characters, and the limit is {MAX_CHARACTERS:,}. Cut it "
                "or split it: a model reads only its start.",
            )
    clean, count = cleaning_of(settings), len(sheet.lines)

    ids = sheet.columns.get(settings.id or "", [])
    usable_ids = len(set(ids) - {""}) == count
    splits: list[str | None] = [split] * count
    if not split and settings.split in sheet.columns:
        splits = [split_name(cell) for cell in sheet.filled(settings.split)]
    labels = _relabelled(sheet.filled(settings.label), settings.relabel)
    marks = next((sheet.columns[column] for column in marked_in if column in sheet.columns), [""] * count)
    return [
        Row(path, sheet.lines[i], ids[i] if usable_ids else None, clean(text), label, splits[i], marks[i])
        for i, (text, label) in enumerate(zip(sheet.columns[settings.text], labels, strict=True))
    ]


def _relabelled(labels: list[str], relabel: dict[str, str]) -> list[str]:
    """`*` stands for every label that is neither renamed nor already one of the new names."""
    names = {label_key(old): new for old, new in [*((new, new) for new in relabel.values()), *relabel.items()]}
    renamed = {label: names.get(label_key(label), names.get("*", label)) for label in set(labels)}
    return [renamed[label] for label in labels]


def split_name(cell: str) -> str:
    """A split's name, fit to be a file's."""
    name = re.sub(r"[^\w.-]+|^[.-]", "_", cell.lower())[:64]
    return _SPLIT_SPELLINGS.get(name, name)


def label_key(label: str) -> str:
    """What two spellings of one label share. Spreadsheets write the label 1 as 1.0 or 1,00."""
    return re.sub(r"^(-?\d+)[.,]0+$", r"\1", " ".join(unicodedata.normalize("NFKC", label).casefold().split()))


def label_spellings(labels: Iterable[str]) -> dict[str, str]:
    """The most frequent spelling for each label's key."""
    spellings: dict[str, str] = {}
    for label, _ in Counter(labels).most_common():
        spellings.setdefault(label_key(label), label)
    return spellings
