"""The one format for predictions, of transformers and linguistic models alike: a row for each evaluated text."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from numpy.typing import NDArray

from seedlens.storage.parquet import write_parquet


class Predicted(NamedTuple):
    """One split's texts."""

    text_ids: Sequence[str]
    labels: Sequence[str]
    probabilities: NDArray[Any]  # (texts, classes)


def write_predictions(
    path: Path,
    classes: Sequence[str],
    splits: Mapping[str, Predicted],
    details: Mapping[str, Any] | None = None,
    **more: Sequence[Any],
) -> None:
    """`more` adds columns."""
    rows = [
        (split, text_id, label, classes[found.argmax()], found)
        for split, predicted in splits.items()
        for text_id, label, found in zip(*predicted, strict=True)
    ]
    names = ["split", "text_id", "label", "prediction", "probabilities"]
    columns = dict(zip(names, zip(*rows, strict=True), strict=True))
    write_parquet(path, columns | more, {"labels": classes, **(details or {})})
