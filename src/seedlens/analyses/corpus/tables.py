"""What preparing the corpus kept and dropped, as tables."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from seedlens.storage.tables import Tables

_SHOWN_CHARACTERS = 200


def summary_tables(summary: Mapping[str, Any]) -> Tables:
    """The texts of each split and class, and the start of each dropped one, from `Corpus.summary`."""
    dropped = [row | {"text": row["text"][:_SHOWN_CHARACTERS]} for row in summary["dropped"]]
    return {
        "corpus": pd.DataFrame(summary["counts"], columns=["split", "label", "texts"]),
        "dropped": pd.DataFrame(dropped, columns=["file", "line", "reason", "label", "text"]),
    }
