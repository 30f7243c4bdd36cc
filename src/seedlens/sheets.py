"""Read delimited files as people save them: any usual separator, a title above the header, empty rows."""

import csv
import gzip
import io
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Literal

from seedlens.errors import InputError

_SEPARATORS = ",;\t|"
_LINES_TO_FIND_HEADER = 50
_OTHER_FORMATS = (".xlsx", ".xls", ".ods", ".parquet", ".json", ".jsonl", ".zip")
_MISSING = ("", "na", "n/a", "#n/a", "nan")
csv.field_size_limit(2**31 - 1)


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


def read_sheet(path: Path, required: Sequence[str], optional: Sequence[str] = (), encoding: str = "utf-8") -> Sheet:
    """The named columns, found whatever their case, with the spaces around each cell removed."""
    content = decode(path, encoding)
    skipped, separator = _find_header(path, content, required)
    try:
        return _parse(path, _rows(path, content, skipped, separator, csv.QUOTE_MINIMAL), required, optional)
    except InputError as error:
        if separator in ",;":
            raise
        # Tab- and bar-separated files are often written with no quoting, so that a text may open with a quote.
        try:
            return _parse(path, _rows(path, content, skipped, separator, csv.QUOTE_NONE), required, optional)
        except InputError:
            raise error from None


def decode(path: Path, encoding: str) -> str:
    if path.suffix.lower() in _OTHER_FORMATS:
        raise InputError(f"{path} is not a delimited text file. Save it as CSV in UTF-8.")
    try:
        with (gzip.open if path.suffix.lower() == ".gz" else open)(path, "rb") as file:
            return file.read().decode(encoding).removeprefix("\ufeff")
    except UnicodeError as error:
        raise InputError(
            f"{path} is not in {encoding} ({error}). Save it as UTF-8; for a corpus, you may instead "
            "name its encoding in the study file, such as `corpus.encoding: cp1252`."
        ) from None
    except (OSError, EOFError) as error:
        raise InputError(f"Cannot read {path}: {getattr(error, 'strerror', None) or error}. Check the file.") from None


def _key(name: str) -> str:
    return re.sub(r"[\s_-]+", "_", name.strip().casefold())


def _find_header(path: Path, content: str, required: Sequence[str]) -> tuple[int, str]:
    """How many lines come before the header, and its separator."""
    wanted = set(map(_key, required))
    candidates = []
    for number, line in enumerate(islice(io.StringIO(content[:1_000_000], newline=""), _LINES_TO_FIND_HEADER)):
        for separator in _SEPARATORS:
            cells = [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True))]
            if wanted <= set(map(_key, cells)):
                return number, separator
            cells = [cell for cell in cells if cell]
            candidates.append(((len(wanted & set(map(_key, cells))), len(cells) > 1, -number, len(cells)), cells))
    found = max(candidates, default=((), []))[1]
    missing = [name for name in required if _key(name) not in map(_key, found)]
    raise InputError(
        f"{path} has no column named {' or '.join(map(repr, missing))}. "
        f"Columns found: {', '.join(repr(name[:40]) for name in found[:20]) or 'none'}. "
        "Correct the header or, for a corpus, set `corpus.text` and `corpus.label` in the study file."
    )


def _rows(
    path: Path, content: str, skipped: int, separator: str, quoting: Literal[0, 3]
) -> Iterator[tuple[int, list[str]]]:
    lines = islice(io.StringIO(content, newline=""), skipped, None)
    reader = csv.reader(lines, delimiter=separator, quoting=quoting, skipinitialspace=True, strict=True)
    start = skipped + 1
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            if any(cells):
                yield start, cells
            start = skipped + reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"{path}, line {start}: a quotation mark is unmatched ({error}). "
            'Put the whole cell between " and double each " inside it.'
        ) from None


def _parse(
    path: Path, rows: Iterator[tuple[int, list[str]]], required: Sequence[str], optional: Sequence[str]
) -> Sheet:
    header_line, names = next(rows)
    header = list(map(_key, names))
    while not header[-1]:
        header.pop()
    places = {name: header.index(_key(name)) for name in (*required, *optional) if _key(name) in header}
    for name in (*required, *optional):
        if header.count(_key(name)) > 1 or (name in required and name not in places):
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
