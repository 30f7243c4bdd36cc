"""Tables for LaTeX, which need the packages booktabs and longtable."""

import math
from pathlib import Path

import pandas as pd

from seedlens.storage.atomic import write_text
from seedlens.storage.tables import read_table

_MOST_ROWS = 1000
_ROWS_ON_A_PAGE = 40
_END_OF_LONG_TABLE = "\\end{longtable}\n"
# pandas' own escaping leaves <, >, |, [, * and line breaks as they are.
_COMMANDS = {"\\": "backslash", "~": "asciitilde", "^": "asciicircum", "<": "less", ">": "greater", "|": "bar"}
_ESCAPES = str.maketrans(
    {character: rf"\{character}" for character in "&%$#_{}"}
    | {character: rf"\text{name}{{}}" for character, name in _COMMANDS.items()}
    # A row that began with one of these would be read as an argument of the `\\` before it.
    | {"[": "{[}", "*": "{*}", "\n": " ", "\r": " "}
)


def write_latex(csv: Path, out: Path) -> None:
    """Write a result table for a paper to include. One too long for a page becomes a longtable."""
    table = read_table(csv, rows=_MOST_ROWS + 1)
    style = table[:_MOST_ROWS].style.hide(axis="index").format(_cell).format_index(_cell, axis="columns")
    latex = style.to_latex(hrules=True, environment="longtable" if len(table) > _ROWS_ON_A_PAGE else None)
    if len(table) > _MOST_ROWS:
        note = rf"\multicolumn{{{len(table.columns)}}}{{l}}{{The other rows are in {_cell(csv.name)}.}} \\"
        latex = f"{latex.removesuffix(_END_OF_LONG_TABLE)}{note}\n{_END_OF_LONG_TABLE}"
    out.parent.mkdir(exist_ok=True)
    write_text(out, latex)


def _cell(value: object) -> str:
    if pd.isna(value):
        return "--"
    if isinstance(value, float):
        return f"${_number(value)}$"
    return str(value).translate(_ESCAPES)


def _number(value: float) -> str:
    """For maths mode: three significant digits, or all those before the point."""
    if math.isinf(value):
        return r"\infty" if value > 0 else r"-\infty"
    if abs(value) >= 999:
        return f"{value:.0f}"
    digits, _, power = f"{value:.3g}".partition("e")
    return rf"{digits} \times 10^{{{int(power)}}}" if power else digits
