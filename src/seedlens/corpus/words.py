"""The word table: each text split once, so that every method scores the same words."""

from collections.abc import Iterable
from functools import cache
from typing import Any

import numpy as np
import spacy
from numpy.typing import NDArray

from seedlens.corpus.clean import URL
from seedlens.errors import InputError


@cache
def _tokenizer(language: str) -> Any:
    try:
        return spacy.blank(language).tokenizer
    except ImportError as error:
        raise InputError(f"spaCy cannot split the language {language!r}; `xx` suits any. It says: {error}") from None


def word_spans(texts: Iterable[str], language: str) -> list[NDArray[np.int32]]:
    """For each text, the (start, end) character offsets of its words and punctuation."""
    tokenizer = _tokenizer(language)
    # Letters of the same length keep the address placeholder in one piece.
    documents = (tokenizer(text.replace(URL, "x" * len(URL))) for text in texts)
    return [
        np.array([(t.idx, t.idx + len(t)) for t in document if not t.is_space], np.int32).reshape(-1, 2)
        for document in documents
    ]
