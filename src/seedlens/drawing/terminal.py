"""Text made safe to print."""

import re

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """The text with a space for each character that a terminal would obey."""
    return _CONTROLS.sub(" ", text)
