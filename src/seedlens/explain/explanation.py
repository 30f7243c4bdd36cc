"""What every explainer does with the texts that a user passes, and what it gives back."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from seedlens.corpus.clean import Cleaning
from seedlens.errors import InputError


@dataclass(frozen=True, eq=False)
class Explanation:
    """Why `text` was given `label`. `relevance` is raw, and NaN for words that the model never saw."""

    text: str
    words: list[str]
    spans: list[tuple[int, int]]
    relevance: NDArray[np.float64]
    label: str
    probability: float


@dataclass(frozen=True)
class KeySet:
    """Masking `words` changes the decision from `label` to `label_after`, and none of them can be spared."""

    text: str
    words: list[str]
    spans: list[tuple[int, int]]  # empty if no set was found
    label: str
    label_after: str | None
    first_size: int | None  # of the first set that changed the decision, before any word was dropped
    masked_label: str  # the class with every word masked


def listed_texts(texts: str | Iterable[str]) -> list[str]:
    listed = [texts] if isinstance(texts, str) else list(texts)
    for index, text in enumerate(listed):
        if not isinstance(text, str):
            raise InputError(f"Text {index} is {text!r}, not a string. Drop or fill missing texts first.")
    return listed


class NewTexts:
    """Texts cleaned and split as a model's training texts were."""

    def __init__(self, texts: str | Iterable[str], cleaning: Cleaning | None, language: str) -> None:
        from seedlens.corpus.words import word_spans  # Explainer.token_relevance works without spaCy

        self._texts, self._cleaning = listed_texts(texts), cleaning
        self.cleaned = list(map(cleaning, self._texts)) if cleaning else self._texts
        self.spans = word_spans(self.cleaned, language)

    def as_given(self) -> Iterator[tuple[str, list[str], list[tuple[int, int]]]]:
        """Each text as it was passed, with its words and their spans in it."""
        for text, found in zip(self._texts, self.spans, strict=True):
            spans = [(a, b) for a, b in (self._cleaning.restore(text, found) if self._cleaning else found).tolist()]
            yield text, [text[a:b] for a, b in spans], spans
