"""The words that people marked as the reason for a label."""

import ast
import re
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from seedlens.corpus.word_table import Text

COLUMNS = ("rationale", "rationales", "rationale_words")


def phrases(cell: str) -> list[str]:
    """The phrases in a cell: a list as JSON or Python writes it, or phrases between commas, semicolons or bars."""
    if cell.startswith("["):
        with suppress(ValueError, SyntaxError, TypeError):
            return [str(phrase) for phrase in ast.literal_eval(cell)]
    return re.split(r"[,;|]", cell.strip("[]"))


def marked_words(text: Text, cleaned_phrases: list[str]) -> NDArray[np.bool_]:
    """The words within any whole-word occurrence of a phrase, whatever its case."""
    starts, ends = text.spans.T
    marked = np.zeros(len(text.spans), bool)
    for phrase in filter(None, cleaned_phrases):
        for match in re.finditer(rf"(?<!\w){re.escape(phrase)}(?!\w)", text.text, re.IGNORECASE):
            marked |= (starts < match.end()) & (ends > match.start())
    return marked
