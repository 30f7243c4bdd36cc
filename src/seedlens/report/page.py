"""The report: one HTML file that needs nothing else."""

import base64
import platform
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.metadata import version
from typing import Any

import pandas as pd
import yaml

from seedlens.report.environment import environment
from seedlens.report.findings import ModelFindings
from seedlens.report.linguistic import LinguisticFindings
from seedlens.report.word_figures import SEEDS_SHOWN
from seedlens.storage.atomic import write_text
from seedlens.storage.formats import read_stamped
from seedlens.storage.layout import Layout
from seedlens.storage.tables import read_table, rows_where

_LIBRARIES = ("torch", "transformers", "tokenizers", "spacy", "scikit-learn", "numpy", "scipy", "pandas")


def write_report(
    layout: Layout,
    study: Mapping[str, Any],
    order: Sequence[str],
    methods: Sequence[str],
    versions: Mapping[str, str],
    checksums: Mapping[str, str],
) -> None:
    """`study` holds the checked settings, less those that name files. The main method comes first."""

    def figure_data(kind: str, *of: str) -> str:
        svg = layout.figure(kind, *of, suffix="svg").read_bytes()
        return f"data:image/svg+xml;base64,{base64.b64encode(svg).decode()}"

    whole = cache(lambda name: read_table(layout.table(name)))

    def rows(name: str, **where: object) -> pd.DataFrame:
        return rows_where(whole(name), **where)

    page = (
        environment()
        .get_template("report.html")
        .render(
            study=study,
            settings=yaml.safe_dump(dict(study), allow_unicode=True, default_flow_style=None),
            models=[ModelFindings(layout, model, methods, rows) for model in order],
            **{name: rows(name) for name in ("corpus", "dropped", "shortcuts")},
            linguistic=LinguisticFindings(layout),
            explorer=read_stamped(layout.explorer),
            bases={model: read_stamped(layout.base(model) / "base.json") for model in order},
            versions={**versions, "Python": platform.python_version(), **{name: version(name) for name in _LIBRARIES}},
            checksums=checksums,
            seeds_shown=SEEDS_SHOWN,
            figure_data=figure_data,
            rows=rows,
        )
    )
    write_text(layout.report, page)
