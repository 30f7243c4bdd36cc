import math
import shutil
import subprocess

import pandas as pd
import pytest

from seedlens.report.latex import write_latex
from seedlens.storage.tables import write_table

TEXTS = {
    "50% & $1 #a_b": r"50\% \& \$1 \#a\_b",
    r"\input{other}": r"\textbackslash{}input\{other\}",
    "~^^5c": r"\textasciitilde{}\textasciicircum{}\textasciicircum{}5c",
    "<i>|": r"\textless{}i\textgreater{}\textbar{}",
    "[1] first": "{[}1] first",
    "* starred": "{*} starred",
    "two\n\nparagraphs\r": "two  paragraphs ",
    "=été": "=été",
}
NUMBERS = {
    0.123456: "$0.123$",
    -1.5e-7: r"$-1.5 \times 10^{-7}$",
    999.7: "$1000$",
    12345.6: "$12346$",
    math.inf: r"$\infty$",
    -math.inf: r"$-\infty$",
    math.nan: "--",
}


@pytest.fixture
def latex(tmp_path):
    def latex(columns, name="my_table"):
        csv = tmp_path / f"{name}.csv"
        out = tmp_path / "latex" / f"{name}.tex"
        write_table(csv, pd.DataFrame(columns))
        write_latex(csv, out)
        return out.read_text().splitlines()

    return latex


def test_a_short_table_is_a_tabular_with_numbers_on_the_right(latex):
    assert latex({"text_id": ["007"], "seed": [3], "r": [0.5]}) == [
        r"\begin{tabular}{lrr}",
        r"\toprule",
        r"text\_id & seed & r \\",
        r"\midrule",
        r"007 & 3 & $0.5$ \\",
        r"\bottomrule",
        r"\end{tabular}",
    ]


@pytest.mark.parametrize(("text", "escaped"), TEXTS.items())
def test_text_is_escaped_in_cells_and_headers(latex, text, escaped):
    assert rf"{escaped} & 1 \\" in latex({"word": [text], "seed": [1]})
    assert rf"seed & {escaped} \\" in latex({"seed": [1], text: [1]})


@pytest.mark.parametrize(("number", "written"), NUMBERS.items())
def test_numbers_are_rounded(latex, number, written):
    assert rf"1 & {written} \\" in latex({"seed": [1], "r": [number]})


def test_a_long_table_stops_and_says_where_the_rest_is(latex):
    assert latex({"seed": range(1000)})[-2:] == [r"999 \\", r"\end{longtable}"]
    assert latex({"seed": range(1001)})[-3:] == [
        r"999 \\",
        r"\multicolumn{1}{l}{The other rows are in my\_table.csv.} \\",
        r"\end{longtable}",
    ]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_every_kind_of_table_compiles(latex, tmp_path):
    latex({"word": list(TEXTS)}, "texts")
    latex({"seed": 1, "r": list(NUMBERS)}, "numbers")
    latex({"word": list(TEXTS) * 200, "r": 0.5}, "long")
    latex({"word": [], "r": []}, "empty")
    tables = [rf"\input{{latex/{name}}}" for name in ("texts", "numbers", "long", "empty")]
    preamble = [r"\documentclass{article}", r"\usepackage{booktabs,longtable}", r"\begin{document}"]
    (tmp_path / "paper.tex").write_text("\n\n".join([*preamble, *tables, r"\end{document}"]))
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "paper.tex"]
    compiled = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert compiled.returncode == 0, compiled.stdout
