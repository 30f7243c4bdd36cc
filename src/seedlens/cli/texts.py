"""Files of texts to classify."""

import re
from pathlib import Path

from seedlens.corpus.readers.delimited import decode
from seedlens.corpus.readers.sheet import read_sheet
from seedlens.errors import InputError


def read_texts(path: Path, column: str) -> list[str]:
    """The texts of a file, less the empty ones: the lines of a .txt file, or one `column` of any other table."""
    if path.suffix.lower() in (".txt", ""):
        found = [line.strip() for line in re.split(r"\r\n?|\n", decode(path, "utf-8"))]
    else:
        try:
            found = read_sheet(path, [column]).columns[column]
        except InputError as error:
            raise InputError(f"{error} Here, --column names the column of texts.") from None
    if not any(found):
        raise InputError(f"{path} holds no text. Give one on each line, or a table with the column {column!r}.")
    return list(filter(None, found))
