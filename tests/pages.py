"""The user docs, taken apart for the tests that hold seedlens to them."""

import re
from typing import NamedTuple

from support import ROOT

_BLOCK = re.compile(r"^```(\w+)\n(.*?)^```", re.MULTILINE | re.DOTALL)


class Block(NamedTuple):
    language: str
    content: str


def page(name):
    return (ROOT / name).read_text()


def sections(text):
    """The text under each second-level heading. What comes before the first is under the empty heading."""
    opening, *rest = re.split(r"^## (.*)\n", text, flags=re.MULTILINE)
    return {"": opening} | dict(zip(rest[::2], rest[1::2], strict=True))


def blocks(text):
    return [Block(*found) for found in _BLOCK.findall(text)]


def quoted(text):
    """All that stands between backticks, outside the blocks."""
    return [" ".join(span.split()) for span in re.findall(r"`([^`]+)`", _BLOCK.sub("", text))]


def rows_under(heading, text):
    """The cells of each row of the table whose first column has this heading."""
    (rows,) = re.findall(rf"^\| {re.escape(heading)} \|.*\n.*\n((?:\|.*\n)+)", text, re.MULTILINE)
    return [row.strip("|").split("|") for row in rows.splitlines()]
