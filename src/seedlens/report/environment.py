"""The templates, with the filters that they write numbers with. All text is escaped."""

import math
from collections.abc import Callable
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from seedlens.drawing.colours import BLUE, DARKEST, ORANGE, PURPLE, channels
from seedlens.drawing.durations import duration


def _or_dash(show: Callable[..., str]) -> Callable[..., str]:
    return lambda value, *more: "–" if math.isnan(value) else show(value, *more)


@cache
def environment() -> Environment:
    found = Environment(
        loader=PackageLoader("seedlens.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    found.filters |= {
        "percent": _or_dash(lambda value, digits=1: f"{value:z.{digits}%}"),
        "fixed": _or_dash(lambda value, digits=2: f"{value:z,.{digits}f}"),
        "signed": "{:+z.2f}".format,
        "p_value": _or_dash(lambda p: f"{p:.4f}" if p >= 1e-3 else f"{p:.1e}"),
        "duration": _or_dash(duration),
    }
    found.tests["missing"] = math.isnan
    hues = {"blue": BLUE, "orange": ORANGE, "purple": PURPLE}
    colours = {name: ",".join(map(str, channels(hue))) for name, hue in hues.items()}
    found.globals |= {"zip": zip, "colours": {**colours, "darkest": DARKEST}}
    found.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return found
