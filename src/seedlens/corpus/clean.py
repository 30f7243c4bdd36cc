"""Normalise text, so that a model cannot tell sources apart by their typography."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import regex
from numpy.typing import NDArray

MAX_CHARACTERS = 10_000_000  # in one text, which is several long novels
URL = "<URL>"
NUMBER = "NBR"

_Rule = tuple[Any, str | Callable[[Any], str]]

_INVISIBLE: _Rule = (re.compile("[\x00-\x08\x0e-\x1b\x7f\u00ad\u200b\u2060\ufeff]"), "")
# One grapheme at a time, so that each change has a place in the original.
_COMPOSE: _Rule = (regex.compile(r"\X"), lambda match: unicodedata.normalize("NFC", match[0]))
_TYPOGRAPHY: list[_Rule] = [
    (re.compile(r"[^\S ]\s*| \s+"), " "),
    (re.compile("[‘’‚‛ʼ′´`]"), "'"),
    # Guillemets take their inner spaces along, but for »German« ones, whose spaces are outside.
    (re.compile(r"[«‹](?<![^ (\[':].) | [»›](?!\w)"), '"'),
    (re.compile("[«»‹›“”„‟″]"), '"'),
    (re.compile("…"), "..."),
    (re.compile(r"\A "), ""),
    (re.compile(r" \Z"), ""),
]
_URLS: _Rule = (re.compile(r"""\b(?:https?://|www\.)[^\s"<>]*[^\s"<>.,;:!?')\]]""", re.IGNORECASE), URL)
_NUMBERS: _Rule = (re.compile(r"\b(?:\d{1,3}(?: \d{3})+|\d+)(?:[.,]\d+)*\b"), NUMBER)


@dataclass(frozen=True)
class Cleaning:
    replace_urls: bool
    replace_numbers: bool

    def __call__(self, text: str) -> str:
        for pattern, replacement in self._rules(text):
            text = pattern.sub(replacement, text)
        return text

    def restore(self, text: str, spans: NDArray[np.int32]) -> NDArray[np.int32]:
        """Turn spans of the cleaned text into spans of `text`."""
        origins = [(i, i + 1) for i in range(len(text))]
        for pattern, replacement in self._rules(text):
            moved, done = [], 0
            for match in pattern.finditer(text):
                new = replacement if isinstance(replacement, str) else replacement(match)
                if new != match[0]:
                    # A space that is swallowed with a quotation mark is no part of that word.
                    start = match.end() - len(match[0].lstrip() or match[0])
                    end = start + len(match[0].strip() or match[0])
                    moved += origins[done : match.start()] + [(origins[start][0], origins[end - 1][1])] * len(new)
                    done = match.end()
            origins, text = moved + origins[done:], pattern.sub(replacement, text)
        return np.array([(origins[start][0], origins[end - 1][1]) for start, end in spans], np.int32).reshape(-1, 2)

    def _rules(self, text: str) -> Iterator[_Rule]:
        yield _INVISIBLE
        if not unicodedata.is_normalized("NFC", _INVISIBLE[0].sub("", text)):
            yield _COMPOSE
        yield from _TYPOGRAPHY
        if self.replace_urls:
            yield _URLS
        if self.replace_numbers:
            yield _NUMBERS
