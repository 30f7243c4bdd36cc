"""Stored key sets: a Parquet file for each model and seed, with a row for each text."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd

from seedlens.complexity.found import Found
from seedlens.storage.parquet import read_parquet, write_parquet


def write_key_sets(path: Path, text_ids: Sequence[str], key_sets: Sequence[Found]) -> None:
    """Store one model's key sets, with a column for each field."""
    columns = {field: [getattr(found, field) for found in key_sets] for field in Found._fields}
    write_parquet(path, {"text_id": text_ids, **columns})


def read_key_sets(files: Mapping[int, Path]) -> pd.DataFrame:
    """Every seed's rows, with its `seed` and each set's `size`, which is 0 where none was found."""
    tables = [read_parquet(path).to_pandas().assign(seed=seed) for seed, path in files.items()]
    if not tables:
        tables = [pd.DataFrame(columns=["text_id", *Found._fields, "seed"])]
    table = pd.concat(tables, ignore_index=True)
    table["size"] = table["words"].map(len).astype(int)
    return table.astype({"label_after": "str", "first_size": "Int64"})
