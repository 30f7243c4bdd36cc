"""What a result holds, as a hash. Jobs that read it are outdated when this changes, and only then.

For most results that is their checksum. Those that costly jobs read are hashed by meaning instead, so that writing the
same texts or model again, with a newer library or from another folder, does not cost every seed.
"""

import hashlib
import json
from pathlib import Path

lazy import pyarrow as pa

from seedlens.storage.checksums import value_hash
from seedlens.storage.formats import read_stamped
lazy from seedlens.storage.parquet import read_details, read_parquet

_ROWS_AT_ONCE = 1000


def content_hash(result: Path, name: str, checksum: str) -> str:
    """`name` is the result's path within its study's folder."""
    if result.is_dir():
        return _of_base(result)
    if name.startswith("corpus/"):
        return _of_table(result)
    return checksum


def _of_base(folder: Path) -> str:
    details = read_stamped(folder / "base.json")
    tokenizer = json.loads((folder / "tokenizer.json").read_bytes())
    mask_token = json.loads((folder / "tokenizer_config.json").read_bytes()).get("mask_token")
    return value_hash([details["architecture"], details["checksum"], tokenizer, mask_token])


def _of_table(path: Path) -> str:
    table = read_parquet(path)
    digest = hashlib.sha256(value_hash([read_details(path), table.column_names]).encode())
    for start in range(0, len(table), _ROWS_AT_ONCE):
        for column in table.slice(start, _ROWS_AT_ONCE).columns:
            cells = column.combine_chunks()
            if pa.types.is_list(cells.type) and pa.types.is_integer(cells.type.value_type):
                # Word spans are too many to turn into Python's numbers.
                for numbers in (cells.value_lengths(), cells.flatten()):
                    digest.update(numbers.to_numpy().astype("<i8").tobytes())
            else:
                digest.update(json.dumps(cells.to_pylist()).encode())
    return digest.hexdigest()
