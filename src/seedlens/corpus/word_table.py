"""The stored word table: texts with the spans of their words."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from seedlens.storage.parquet import read_parquet, write_parquet

_STRING_FIELDS = ("text_id", "text", "label")


class Text(NamedTuple):
    """A cleaned text, split into words."""

    text_id: str
    text: str
    label: str
    spans: NDArray[np.int32]  # (words, 2) offsets into `text`

    @property
    def words(self) -> list[str]:
        return [self.text[start:end] for start, end in self.spans.tolist()]

    @property
    def spaced(self) -> NDArray[np.bool_]:
        """Whether each word stands apart from the one before it."""
        starts, ends = self.spans.T
        return starts > np.append(starts[:1], ends[:-1])


def once_for_each(text: Text, labels: Sequence[str]) -> list[Text]:
    """A text that has several labels is explained once for each, under an id that names it."""
    ids = [f"{text.text_id} {label}" for label in labels] if len(labels) > 1 else [text.text_id]
    return [text._replace(text_id=text_id, label=label) for text_id, label in zip(ids, labels, strict=False)]


def write_words(path: Path, texts: Sequence[Text], language: str) -> None:
    """Store texts with their words, and the language by which they were split."""
    columns = {name: [getattr(text, name) for text in texts] for name in _STRING_FIELDS}
    write_parquet(path, columns | {"spans": [text.spans.ravel() for text in texts]}, {"language": language})


def read_words(path: Path) -> list[Text]:
    """The texts that `write_words` stored, in order."""
    table = read_parquet(path)
    spans = [flat.reshape(-1, 2) for flat in table["spans"].to_numpy()]
    columns = [table[name].to_pylist() for name in _STRING_FIELDS]
    return list(map(Text, *columns, spans, strict=True))


def read_splits(paths: Iterable[Path]) -> list[Text]:
    """The texts of several word tables, one after the other."""
    return [*read_words(path) for path in paths]


def words_by_id(path: Path) -> dict[str, Text]:
    """The texts that `write_words` stored, by their ids."""
    return {text.text_id: text for text in read_words(path)}
