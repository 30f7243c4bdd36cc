"""The word table: each text split once, so that every method scores the same words."""

import re
from collections.abc import Iterable
from functools import cache
from typing import Any

import numpy as np
import spacy
from numpy.typing import NDArray

from seedlens.corpus.clean import NUMBER, URL
from seedlens.errors import InputError

_NUMBER = re.compile(rf"\b{NUMBER}\b")
# spaCy leaves a quotation mark inside a token such as l'"affaire.
_PARTS = re.compile(r'"|[^"\s]+')


@cache
def _tokenizer(language: str) -> Any:
    try:
        return spacy.blank(language).tokenizer
    except ImportError as error:
        raise InputError(f"spaCy cannot split the language {language!r}; `xx` suits any. It says: {error}") from None


def word_spans(texts: Iterable[str], language: str) -> list[NDArray[np.int32]]:
    """Split each text into words and punctuation, given as (start, end) character offsets of shape (words, 2)."""
    tokenizer = _tokenizer(language)
    found = []
    for text in texts:
        # Stand-ins of the same length make spaCy treat the placeholders as a word and a number.
        tokens = tokenizer(_NUMBER.sub("1" * len(NUMBER), text.replace(URL, "x" * len(URL))))
        spans = [part.span() for token in tokens for part in _PARTS.finditer(text, token.idx, token.idx + len(token))]
        found.append(np.array(spans, np.int32).reshape(-1, 2))
    return found
