"""Tagged texts, as one long table of words."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from seedlens.stats.arrays import Floats, Indices
from seedlens.storage.parquet import read_parquet, write_parquet

ANNOTATIONS = ("form", "lemma", "pos", "tag", "morphology")


@dataclass(frozen=True)
class Tagged:
    """Texts with each word's analysis. `words` has the word table's rows, text after text.

    Its columns are ANNOTATIONS, as categories that are empty without a tagger, and `spaced`: whether a space comes
    before the word. Forms and lemmas are in lower case.
    """

    text_ids: list[str]
    labels: list[str]
    lengths: NDArray[np.int64]
    words: pd.DataFrame

    @cached_property
    def owners(self) -> Indices:
        """The text that each word belongs to."""
        return np.repeat(np.arange(len(self.lengths)), self.lengths)

    def per_text(self, per_word: NDArray[Any]) -> Floats:
        """Add up a value of shape (words,) within each text: shape (texts,)."""
        return np.bincount(self.owners, per_word, len(self.lengths)).astype(np.float64)

    def by_text(self, per_word: NDArray[Any]) -> list[NDArray[Any]]:
        """Cut a value of shape (words,) into one array for each text."""
        return np.split(per_word, self.lengths.cumsum())[:-1]


def write_tagged(path: Path, tagged: Tagged) -> None:
    """Store tagged texts, with a row for each text and a list in it for each annotation."""
    offsets = pa.array([0, *tagged.lengths.cumsum()], pa.int64())
    columns = {name: pa.LargeListArray.from_arrays(offsets, pa.array(cells)) for name, cells in tagged.words.items()}
    write_parquet(path, {"text_id": tagged.text_ids, "label": tagged.labels, **columns})


def read_tagged(path: Path) -> Tagged:
    """Read the texts that `write_tagged` stored."""
    table = read_parquet(path)
    lists = {name: table[name].combine_chunks() for name in (*ANNOTATIONS, "spaced")}
    words = pd.DataFrame({name: column.flatten().to_pandas() for name, column in lists.items()})
    return Tagged(
        text_ids=table["text_id"].to_pylist(),
        labels=table["label"].to_pylist(),
        lengths=lists["form"].value_lengths().to_numpy(),
        words=words,
    )
