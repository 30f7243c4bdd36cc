"""Find the columns of texts and labels in a table that no study file describes yet."""

from pathlib import Path

from seedlens.corpus.readers.header import Header
from seedlens.corpus.readers.sheet import Sheet, column_key, possible_headers, read_from
from seedlens.errors import InputError

_TEXT_NAMES = ("text", "texte", "sentence", "content", "article", "review", "body", "document", "tweet", "comment")
_LABEL_NAMES = ("label", "labels", "class", "classe", "category", "catégorie", "target", "sentiment", "étiquette")
_MOST_CLASSES_TO_GUESS = 50
_FEWEST_CHARACTERS = 15


def read_every_column(path: Path, encoding: str, named: list[str]) -> Sheet:
    """The header is the first row with a familiar name, or else the first under which the file reads as a table."""
    familiar = {*_TEXT_NAMES, *_LABEL_NAMES, *map(column_key, named)}

    def rank(header: Header) -> tuple[int, int, int]:
        return -min(2, len(familiar & set(map(column_key, header.cells)))), header.line, -len(header.cells)

    errors = []
    for header in sorted((found for found in possible_headers(path, encoding) if len(found.cells) > 1), key=rank)[:4]:
        try:
            return read_from(path, header, header.cells[:2], header.cells[2:])
        except InputError as error:
            errors.append(error)
            if rank(header)[0] == -2:  # this is surely the header, so the fault is in the rows
                break
    raise errors[0] if errors else InputError(f"{path} has no header with two columns. It needs texts and labels.")


def text_columns(sheet: Sheet) -> list[str]:
    """The candidates: one if it is clear which holds the texts."""
    long = [name for name, cells in sheet.columns.items() if sum(map(len, cells)) >= _FEWEST_CHARACTERS * len(cells)]
    return _named(sheet, _TEXT_NAMES) or [name for name in long if 2 * len(set(sheet.columns[name])) > len(sheet.lines)]


def label_columns(sheet: Sheet, text: str) -> list[str]:
    few = [name for name, cells in sheet.columns.items() if 2 <= len(set(cells)) <= _MOST_CLASSES_TO_GUESS]
    return _named(sheet, _LABEL_NAMES) or [n for n in few if n != text and column_key(n) not in ("split", "id")]


def _named(sheet: Sheet, names: tuple[str, ...]) -> list[str]:
    """The default name settles it. Other familiar names may compete."""
    found = [name for name in sheet.columns if column_key(name) in names]
    return [name for name in found if column_key(name) == names[0]] or found
