"""A corpus kept as LABEL/NAME.txt, or as SPLIT/LABEL/NAME.txt."""

import re
from pathlib import Path

from seedlens.corpus.readers.delimited import decode
from seedlens.corpus.readers.header import Header
from seedlens.corpus.readers.structured import records_header
from seedlens.errors import InputError


def text_files(folder: Path) -> list[Path]:
    """The texts' relative paths, by name, with numbers read as numbers. Notes at the top are left out."""
    found = (path.relative_to(folder) for path in folder.glob("*/**/*.[tT][xX][tT]"))
    files = [path for path in found if not any(part.startswith((".", "__MACOSX")) for part in path.parts)]
    return sorted(files, key=lambda path: (re.sub(r"\d+", lambda digits: digits[0].zfill(30), path.stem), path))


def folder_header(folder: Path, encoding: str) -> Header:
    """Present the folder as a table with the columns `id`, `text`, `label` and perhaps `split`."""
    files = text_files(folder)
    example_by_depth = {len(path.parts): str(path) for path in files}
    if set(example_by_depth) not in ({2}, {3}):
        found = f"files such as {' and '.join(example_by_depth.values())}" if files else "no .txt file in a subfolder"
        raise InputError(f"{folder} has {found}. Keep every text as LABEL/NAME.txt, or as SPLIT/LABEL/NAME.txt.")
    stems_differ = len({path.stem for path in files}) == len(files)
    records = []
    for path in files:
        record = {
            "id": path.stem if stems_differ else path.as_posix(),
            "text": decode(folder / path, encoding),
            "label": path.parent.name,
        }
        if len(path.parts) == 3:
            record["split"] = path.parent.parent.name
        records.append(record)
    return records_header(list(enumerate(records, start=1)))
