"""The words that people marked as the reason for a label."""

import ast
import re

import numpy as np
from numpy.typing import NDArray

from seedlens.corpus.word_table import Text

COLUMNS = ("rationale", "rationales", "rationale_words")


def phrases(cell: str) -> list[str]:
    """A list as JSON or Python writes it, or phrases between commas, semicolons or bars."""
    try:
        listed = list(map(str, ast.literal_eval(cell))) if cell.startswith("[") else None
    except ValueError, SyntaxError, TypeError:
        listed = None
    return re.split(r"[,;|]", cell.strip("[]")) if listed is None else listed


def marked_words(text: Text, cleaned_phrases: list[str]) -> NDArray[np.bool_]:
    """The words within any whole-word occurrence of a phrase, whatever its case."""
    marked = np.zeros(len(text.spans), bool)
    for phrase in filter(None, cleaned_phrases):
        for match in re.finditer(rf"(?<!\w){re.escape(phrase)}(?!\w)", text.text, re.IGNORECASE):
            marked |= (text.spans[:, 0] < match.end()) & (text.spans[:, 1] > match.start())
    return marked
