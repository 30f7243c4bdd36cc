"""Parquet files that carry a format version and a few details."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from seedlens.errors import DamagedFile
from seedlens.storage.atomic import atomic
from seedlens.storage.formats import stamp, unstamp


def write_parquet(
    path: Path, columns: Mapping[str, Any], details: Mapping[str, Any] | None = None, rows_per_block: int | None = None
) -> None:
    table = pa.table(dict(columns), metadata={"seedlens": stamp(details or {})})
    with atomic(path) as partial:
        pq.write_table(table, partial, row_group_size=rows_per_block, compression="zstd")


def read_details(path: Path) -> dict[str, Any]:
    with _opened(path) as file:
        return unstamp(file.schema_arrow.metadata[b"seedlens"], path)


def read_parquet(path: Path, columns: Sequence[str] | None = None, block: int | None = None) -> Any:
    """The file, or one block of it, as an Arrow table."""
    with _opened(path) as file:
        unstamp(file.schema_arrow.metadata[b"seedlens"], path)
        return file.read(columns) if block is None else file.read_row_group(block, columns)


def _opened(path: Path) -> Any:
    try:
        return pq.ParquetFile(path)
    except pa.ArrowInvalid:
        raise DamagedFile(path) from None
