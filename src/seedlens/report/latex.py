"""Tables for LaTeX, which need the packages booktabs and longtable."""

import pandas as pd

from seedlens.storage.atomic import write_text
from seedlens.storage.layout import Layout
from seedlens.storage.tables import read_table

_MOST_ROWS = 1000
_ROWS_ON_A_PAGE = 40
_COMMANDS = {"\\": "backslash", "~": "asciitilde", "^": "asciicircum", "<": "less", ">": "greater", "|": "bar"}
_ESCAPES = str.maketrans(
    {character: rf"\{character}" for character in "&%$#_{}"}
    | {character: rf"\text{name}{{}}" for character, name in _COMMANDS.items()}
    # A row that began with one of these would be read as an argument of the `\\` before it.
    | {"[": "{[}", "*": "{*}", "\n": " ", "\r": " "}
)


def _cell(value: object) -> str:
    if pd.isna(value):
        return "--"
    if not isinstance(value, float):
        return str(value).translate(_ESCAPES)
    digits, _, power = f"{value:{'.0f' if abs(value) >= 999 else '.3g'}}".replace("inf", r"\infty").partition("e")
    return rf"${digits} \times 10^{{{int(power)}}}$" if power else f"${digits}$"


def write_latex(layout: Layout, name: str) -> None:
    table = read_table(layout.table(name), rows=_MOST_ROWS + 1)
    kind = "longtable" if len(table) > _ROWS_ON_A_PAGE else "tabular"
    alignment = "".join("r" if pd.api.types.is_numeric_dtype(dtype) else "l" for dtype in table.dtypes)
    header, *rows = (
        " & ".join(map(_cell, row)) + r" \\" for row in [table.columns, *table[:_MOST_ROWS].itertuples(index=False)]
    )
    if len(table) > _MOST_ROWS:
        rows.append(rf"\multicolumn{{{table.shape[1]}}}{{l}}{{The other rows are in {_cell(name)}.csv.}} \\")
    lines = [rf"\begin{{{kind}}}{{{alignment}}}", r"\toprule", header, r"\midrule", *rows, r"\bottomrule"]
    layout.latex_table(name).parent.mkdir(exist_ok=True)
    write_text(layout.latex_table(name), "\n".join([*lines, rf"\end{{{kind}}}", ""]))
