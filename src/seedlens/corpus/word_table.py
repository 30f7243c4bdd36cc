"""The stored word table: texts with the spans of their words."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from seedlens.storage.parquet import read_parquet, write_parquet


class Text(NamedTuple):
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
        return self.spans[:, 0] > np.append(self.spans[:1, 0], self.spans[:-1, 1])


def write_words(path: Path, texts: Sequence[Text], language: str) -> None:
    columns = {name: [getattr(text, name) for text in texts] for name in ("text_id", "text", "label")}
    write_parquet(path, columns | {"spans": [text.spans.ravel() for text in texts]}, {"language": language})


def read_words(path: Path) -> list[Text]:
    table = read_parquet(path)
    spans = [flat.reshape(-1, 2) for flat in table["spans"].to_numpy()]
    return list(
        map(
            Text,
            table["text_id"].to_pylist(),
            table["text"].to_pylist(),
            table["label"].to_pylist(),
            spans,
            strict=True,
        )
    )


def words_by_id(path: Path) -> dict[str, Text]:
    return {text.text_id: text for text in read_words(path)}
