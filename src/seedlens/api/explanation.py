"""What every explainer does with the texts that a user passes, and what it gives back."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from seedlens.corpus.clean import MAX_CHARACTERS, Cleaning
from seedlens.errors import InputError
from seedlens.stats.arrays import Floats


@dataclass(frozen=True, eq=False)
class Explanation:
    """Why `text` was given `label`. `relevance` is raw, and NaN for words that the model never saw."""

    text: str
    words: list[str]
    spans: list[tuple[int, int]]
    relevance: Floats
    label: str
    probability: float

    _BY_WORD: ClassVar[tuple[str, ...]] = ("relevance",)

    @property
    def unseen_words(self) -> int:
        """How many words at the end were cut off before the model read them."""
        return int(np.isnan(self.relevance[::-1]).cumprod().sum())

    @property
    def truncated(self) -> bool:
        return self.unseen_words > 0

    @property
    def summary(self) -> str:
        return f"{self.label} ({self.probability:.1%})"

    def to_frame(self) -> Any:
        """A pandas DataFrame with a row for each word."""
        import pandas as pd

        start, end = np.array(self.spans, int).reshape(-1, 2).T
        by_word = {name: getattr(self, name) for name in self._BY_WORD}
        return pd.DataFrame(
            {"word": self.words, "start": start, "end": end, **by_word, "seen": ~np.isnan(self.relevance)}
        )

    def to_dict(self) -> dict[str, Any]:
        """Fit for JSON, with None for NaN."""
        return {name: _plain(value) for name, value in vars(self).items()} | {"truncated": self.truncated}

    def _repr_html_(self) -> str:
        from seedlens.corpus.word_table import Text
        from seedlens.report.environment import environment
        from seedlens.stats.maps import normalise

        return (
            environment()
            .get_template("explanation.html")
            .render(
                text=Text("", self.text, self.label, np.array(self.spans, np.int32).reshape(-1, 2)),
                relevance=normalise(self.relevance),
                summary=self.summary,
                truncated=self.truncated,
                bold=self._emphasised(),
            )
        )

    def _emphasised(self) -> Any:
        return None


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return list(map(_plain, value.tolist()))
    return None if isinstance(value, float) and np.isnan(value) else value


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
        if len(text) > MAX_CHARACTERS:
            raise InputError(f"Text {index} has {len(text):,} characters, and the limit is {MAX_CHARACTERS:,}. Cut it.")
        if re.search("[\ud800-\udfff]", text):
            raise InputError(f"Text {index} holds bytes that were not decoded. Read it with its right encoding.")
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
