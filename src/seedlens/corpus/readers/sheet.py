"""Read the named columns of a table as people save it: any letter case, a title above the header, empty rows."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from seedlens.corpus.readers import delimited, structured
from seedlens.corpus.readers.folder import folder_header
from seedlens.corpus.readers.header import Header, Rows
from seedlens.errors import InputError

_MISSING = ("", "na", "n/a", "#n/a", "nan")


@dataclass(frozen=True)
class Sheet:
    path: Path
    lines: list[int]  # where each row starts in the file
    columns: dict[str, list[str]]

    def error(self, row: int, problem: str) -> InputError:
        return InputError(f"{self.path}, line {self.lines[row]}: {problem}")

    def filled(self, column: str) -> list[str]:
        """A column in which no cell may be empty."""
        if "" in (cells := self.columns[column]):
            raise self.error(cells.index(""), f"the column {column!r} is empty. Fill it in or delete the row.")
        return cells

    def numbers(self, column: str) -> list[float]:
        """A column of numbers, with decimal points or commas and percent signs. Missing ones are NaN."""
        numbers = []
        for row, cell in enumerate(self.columns[column]):
            try:
                plain = cell.removesuffix("%").replace(",", ".").replace("−", "-")
                number = math.nan if cell.lower() in _MISSING else float(plain) / (100 if cell.endswith("%") else 1)
            except ValueError:
                number = math.inf
            if math.isinf(number):
                raise self.error(row, f"{column} is {cell!r}. Write a plain number, such as 0.95.")
            numbers.append(number)
        return numbers


def column_key(name: str) -> str:
    """What two spellings of one column's name share."""
    return re.sub(r"[\s_-]+", "_", name.strip().casefold())


def possible_headers(path: Path, encoding: str) -> list[Header]:
    found: Iterable[Header]
    match (path.with_suffix("") if path.suffix.lower() in delimited.COMPRESSIONS else path).suffix.lower():
        case _ if path.is_dir():
            found = [folder_header(path, encoding)]
        case ".xlsx" | ".xlsm":
            found = structured.workbook_headers(path)
        case ".jsonl" | ".ndjson" | ".json":
            found = [structured.json_header(path, encoding)]
        case ".parquet":
            found = [structured.parquet_header(path)]
        case ".xls" | ".ods" | ".numbers":
            raise InputError(f"seedlens does not read the format of {path}. Save it as .xlsx, or as CSV in UTF-8.")
        case _:
            found = delimited.headers(path, encoding)
    return [header._replace(cells=[cell.strip() for cell in header.cells if cell.strip()]) for header in found]


def read_sheet(path: Path, required: Sequence[str], optional: Sequence[str] = (), encoding: str = "utf-8") -> Sheet:
    """The named columns, found whatever their case, with the spaces around each cell removed."""
    return read_from(path, _find_header(path, possible_headers(path, encoding), required), required, optional)


def read_from(path: Path, header: Header, required: Sequence[str], optional: Sequence[str] = ()) -> Sheet:
    errors = []
    for reading in header.readings:
        try:
            return _parse(path, reading(), required, optional)
        except InputError as error:
            errors.append(error)
    raise errors[0]


def _find_header(path: Path, headers: Sequence[Header], required: Sequence[str]) -> Header:
    def missing(cells: Sequence[str]) -> list[str]:
        return [name for name in required if column_key(name) not in map(column_key, cells)]

    fitting = [header for header in headers if not missing(header.cells)]
    if len(worksheets := list(dict.fromkeys(header.worksheet for header in fitting))) > 1:
        raise InputError(
            f"{path} has these columns on several worksheets: {', '.join(worksheets)}. Keep one, or put all the rows "
            "on one, with a `split` column if they are splits."
        )
    if fitting:
        return fitting[0]
    ranked = [((-len(missing(h.cells)), len(h.cells) > 1, -h.line, len(h.cells)), h.cells) for h in headers]
    found = max(ranked, default=((), []))[1]
    raise InputError(
        f"{path} has no column named {' or '.join(map(repr, missing(found)))}. "
        f"Columns found: {', '.join(repr(name[:40]) for name in found[:20]) or 'none'}. "
        "Correct the header or, for a corpus, set `corpus.text` and `corpus.label` in the study file."
    )


def _parse(path: Path, raw: Rows, required: Sequence[str], optional: Sequence[str]) -> Sheet:
    rows = ((line, cells) for line, row in raw if any(cells := [cell.strip() for cell in row]))
    header_line, names = next(rows)
    header = list(map(column_key, names))
    while not header[-1]:
        header.pop()
    places = {name: header.index(column_key(name)) for name in (*required, *optional) if column_key(name) in header}
    for name in (*required, *optional):
        if header.count(column_key(name)) > 1 or (name in required and name not in places):
            raise InputError(f"{path}, line {header_line}: exactly one column must be named {name!r}. Rename the rest.")
    sheet = Sheet(path, [], {name: [] for name in places})
    needed = max(places[name] for name in required) + 1
    for line, cells in rows:
        if cells == names:  # files pasted together repeat their header
            continue
        if len(cells) < needed or any(cells[len(header) :]):
            raise InputError(
                f"{path}, line {line}: the row has {len(cells)} cells and the header {len(header)}. Complete or "
                'delete it, and put " around any cell that holds the separator or a line break.'
            )
        sheet.lines.append(line)
        for name, place in places.items():
            sheet.columns[name].append(cells[place] if place < len(cells) else "")
    if not sheet.lines:
        raise InputError(f"{path} has a header and no rows. Check that it was saved whole.")
    return sheet
