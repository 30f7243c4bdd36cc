"""Labels as people write them. A text that has several, or none, has as its `label` their names joined by a bar."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import cache

BAR = "|"
_SEPARATORS = (BAR, ";", ",")
_BRACKETS = re.compile(r"\[(.*)\]|\((.*)\)|\{(.*)\}", re.DOTALL)
# As JSON, Python and numpy write the items of a list.
_ITEM = re.compile(r""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[^,;|'"]+""")
_NUMBERS = re.compile(r"[\d\s.]+")


def label_key(label: str) -> str:
    """What two spellings of one label share. Spreadsheets write the label 1 as 1.0 or 1,00."""
    words = unicodedata.normalize("NFKC", label).casefold().split()
    return re.sub(r"^(-?\d+)[.,]0+$", r"\1", " ".join(words))


def as_label(names: Iterable[str]) -> str:
    return BAR.join(sorted(set(names)))


def names_in(label: str) -> list[str]:
    return label.split(BAR) if label else []


def listed_names(cells: Sequence[str]) -> list[list[str]]:
    """The names that each cell of a column lists.

    Its separator is the first of `|`, `;` and `,` that it has, so that a name may hold the others.
    """
    plain = [cell for cell in cells if not _BRACKETS.fullmatch(cell)]
    separator = next((mark for mark in _SEPARATORS if any(mark in cell for cell in plain)), BAR)
    lists = [_items(cell) if _BRACKETS.fullmatch(cell) else _parts(cell, separator) for cell in cells]
    known = {label_key(name) for names in lists for name in names}

    @cache
    def further(name: str) -> list[str]:
        """A cell that was typed with another separator still lists names that the column knows."""
        parts = _parts(name, "".join(_SEPARATORS))
        return parts if all(label_key(part) in known for part in parts) else [name]

    return [[*further(name) for name in names] for names in lists]


def _parts(cell: str, separators: str) -> list[str]:
    return [part.strip() for part in re.split(f"[{separators}]", cell) if part.strip()]


def _items(cell: str) -> list[str]:
    inside = cell[1:-1]
    if _NUMBERS.fullmatch(inside):
        return inside.split()
    items = [item.strip() for item in _ITEM.findall(inside) if item.strip()]
    return [name for item in items if (name := _unquoted(item).strip())]


def _unquoted(item: str) -> str:
    if item[0] not in "'\"":
        return item
    return item[1:-1].encode("latin-1", "backslashreplace").decode("unicode_escape", "replace")
