"""Find the columns of texts and labels in a table that no study file describes yet."""

from pathlib import Path

from seedlens.corpus.readers.header import Header
from seedlens.corpus.readers.sheet import Sheet, column_key, possible_headers, read_from
from seedlens.errors import InputError

_TEXT_NAMES = ("text", "texte", "sentence", "content", "article", "review", "body", "document", "tweet", "comment")
_LABEL_NAMES = ("label", "labels", "class", "classe", "category", "catégorie", "target", "sentiment", "étiquette")
_MOST_CLASSES_TO_GUESS = 50
_FEWEST_CHARACTERS = 15
_HEADERS_TO_TRY = 4
_SURE_NAMES = 2  # a row with this many familiar names is surely the header


def read_every_column(path: Path, encoding: str, named: list[str]) -> Sheet:
    """Read a table whose columns are not known, but for any that the user has `named`.

    The header is the first row with a familiar name, or else the first under which the file reads as a table.
    """
    familiar = {*_TEXT_NAMES, *_LABEL_NAMES, *map(column_key, named)}

    def familiar_names(header: Header) -> int:
        return min(_SURE_NAMES, len(familiar & set(map(column_key, header.cells))))

    headers = [header for header in possible_headers(path, encoding) if len(header.cells) > 1]
    if not headers:
        raise InputError(f"{path} has no header with two columns. It needs texts and labels.")
    headers.sort(key=lambda header: (-familiar_names(header), header.line, -len(header.cells)))
    errors = []
    for header in headers[:_HEADERS_TO_TRY]:
        try:
            return read_from(path, header, required=header.cells[:2], optional=header.cells[2:])
        except InputError as error:
            errors.append(error)
            if familiar_names(header) == _SURE_NAMES:  # so the fault is in the rows
                break
    raise errors[0]


def text_columns(sheet: Sheet) -> list[str]:
    """The columns that could hold the texts: by their names, or else for their long and varied cells."""
    return _named(sheet, _TEXT_NAMES) or [name for name, cells in sheet.columns.items() if _are_texts(cells)]


def label_columns(sheet: Sheet, text: str) -> list[str]:
    """The columns, other than `text`, that could hold the labels: by their names, or else for their few values."""
    few_valued = [name for name, cells in sheet.columns.items() if 2 <= len(set(cells)) <= _MOST_CLASSES_TO_GUESS]
    unclaimed = [name for name in few_valued if name != text and column_key(name) not in ("split", "id")]
    return _named(sheet, _LABEL_NAMES) or unclaimed


def _are_texts(cells: list[str]) -> bool:
    are_long = sum(map(len, cells)) >= _FEWEST_CHARACTERS * len(cells)
    return are_long and 2 * len(set(cells)) > len(cells)


def _named(sheet: Sheet, names: tuple[str, ...]) -> list[str]:
    """The columns with one of these names. The first name is the default, and settles it; the others may compete."""
    found = [name for name in sheet.columns if column_key(name) in names]
    return [name for name in found if column_key(name) == names[0]] or found
