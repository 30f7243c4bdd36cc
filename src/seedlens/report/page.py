"""The report: one HTML file that needs nothing else."""

import base64
import math
from collections.abc import Callable, Mapping
from importlib.metadata import version
from typing import Any

import yaml
from jinja2 import Environment, PackageLoader, StrictUndefined

from seedlens.layout import Layout
from seedlens.report.findings import ModelFindings
from seedlens.report.linguistic import LinguisticFindings
from seedlens.report.word_figures import DARKEST, SEEDS_SHOWN
from seedlens.tables import read_table


def _or_dash(show: Callable[..., str]) -> Callable[..., str]:
    return lambda value, *more: "–" if math.isnan(value) else show(value, *more)


def _p_value(p: float) -> str:
    return f"{p:.4f}" if p >= 1e-3 else f"{p:.1e}"


def _duration(seconds: float) -> str:
    if seconds < 120:
        return f"{seconds:.1f} s"
    return f"{seconds / 60:.1f} min" if seconds < 7200 else f"{seconds / 3600:.1f} h"


def write_report(layout: Layout, study: Mapping[str, Any]) -> None:
    """`study` holds the checked settings, less those that name files."""

    def figure(kind: str, *of: str) -> str:
        return (
            "data:image/svg+xml;base64,"
            + base64.b64encode(layout.figure(kind, *of, suffix="svg").read_bytes()).decode()
        )

    environment = Environment(
        loader=PackageLoader("seedlens.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "percent": _or_dash("{:z.1%}".format),
        "fixed": _or_dash(lambda value, digits=2: f"{value:z,.{digits}f}"),
        "signed": "{:+z.2f}".format,
        "p_value": _or_dash(_p_value),
        "duration": _or_dash(_duration),
    }
    environment.tests["missing"] = math.isnan
    environment.globals |= {"figure": figure, "zip": zip}
    environment.globals |= {"darkest": DARKEST, "seeds_shown": SEEDS_SHOWN}
    page = environment.get_template("report.html").render(
        study=study,
        settings=yaml.safe_dump(dict(study), allow_unicode=True, default_flow_style=None),
        models=[ModelFindings(layout, model, study["explain"]["methods"]) for model in study["models"]],
        **{name: read_table(layout.tables, name) for name in ("corpus", "dropped", "shortcuts")},
        linguistic=LinguisticFindings(layout),
        version=version("seedlens"),
    )
    layout.report.write_text(page, encoding="utf-8")
