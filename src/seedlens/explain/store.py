"""The one explanation format: a Parquet file for each model, seed and method, with a row for each text."""

import math
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from seedlens.storage.parquet import read_details, read_parquet, write_parquet

_TEXTS_PER_BLOCK = 64


class TextMaps(NamedTuple):
    """Several models' explanations of one text."""

    text_id: str
    labels: NDArray[Any]  # (models,): the class that each one predicted and explained
    maps: NDArray[np.floating[Any]]  # (models, words): raw, and NaN for words that were not seen


def write_explanations(
    path: Path,
    text_ids: Sequence[str],
    explanations: Sequence[tuple[NDArray[Any], str, float]],
    details: Mapping[str, Any] | None = None,
    **more: Sequence[Any],
) -> None:
    """Store one model's explanations, each a relevance per word, a label and its probability. `more` adds columns."""
    relevances, labels, probabilities = zip(*explanations, strict=True)
    columns = {
        "text_id": text_ids,
        "label": labels,
        "probability": probabilities,
        "relevance": [relevance.astype(np.float32) for relevance in relevances],
        **more,
    }
    blocks = {"texts": len(text_ids), "texts_per_block": _TEXTS_PER_BLOCK}
    write_parquet(path, columns, {**blocks, **(details or {})}, _TEXTS_PER_BLOCK)


def read_explanations(paths: Sequence[Path]) -> Iterator[TextMaps]:
    """The texts of the first file, with their maps in every file. Only one block of texts is in memory at a time."""
    if not paths:
        return
    details = read_details(paths[0])
    for block in range(math.ceil(details["texts"] / details["texts_per_block"])):
        yield from _read_block(paths, block)


def read_text_maps(paths: Sequence[Path], index: int) -> TextMaps:
    """The maps of the text at `index` in every file, reading only the block that holds it."""
    block, place = divmod(index, read_details(paths[0])["texts_per_block"])
    return list(_read_block(paths, block))[place]


def _read_block(paths: Sequence[Path], block: int) -> Iterator[TextMaps]:
    tables = [read_parquet(path, ["text_id", "label", "relevance"], block) for path in paths]
    text_ids = tables[0]["text_id"].to_pylist()
    for path, table in zip(paths, tables, strict=True):
        if table["text_id"].to_pylist()[: len(text_ids)] != text_ids:
            raise ValueError(f"{path} explains other texts than {paths[0]}. Delete it and run the study again.")
    labels = [table["label"].to_pylist() for table in tables]
    maps = [table["relevance"].to_numpy() for table in tables]
    for row, text_id in enumerate(text_ids):
        yield TextMaps(
            text_id=text_id,
            labels=np.array([of_model[row] for of_model in labels]),
            maps=np.stack([of_model[row] for of_model in maps]),
        )
