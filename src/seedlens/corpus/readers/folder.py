"""A corpus kept as LABEL/NAME.txt, or as SPLIT/LABEL/NAME.txt."""

import re
from pathlib import Path

from seedlens.corpus.readers.delimited import decode
from seedlens.corpus.readers.header import Header
from seedlens.corpus.readers.structured import records_header
from seedlens.errors import InputError


def text_files(folder: Path) -> list[Path]:
    """Relative paths, in the order of the files' names with numbers read as numbers. Notes at the top are left out."""
    found = (path.relative_to(folder) for path in folder.glob("*/**/*.[tT][xX][tT]"))
    files = [path for path in found if not any(part.startswith((".", "__MACOSX")) for part in path.parts)]
    return sorted(files, key=lambda path: (re.sub(r"\d+", lambda digits: digits[0].zfill(30), path.stem), path))


def folder_header(folder: Path, encoding: str) -> Header:
    files = text_files(folder)
    depths = {len(path.parts): path for path in files}
    if set(depths) not in ({2}, {3}):
        found = f"files such as {' and '.join(map(str, depths.values()))}" if files else "no .txt file in a subfolder"
        raise InputError(f"{folder} has {found}. Keep every text as LABEL/NAME.txt, or as SPLIT/LABEL/NAME.txt.")
    stems_differ = len({path.stem for path in files}) == len(files)
    records = [
        {
            "id": path.stem if stems_differ else path.as_posix(),
            "text": decode(folder / path, encoding),
            **dict(zip(("label", "split"), reversed(path.parts[:-1]), strict=False)),
        }
        for path in files
    ]
    return records_header(list(enumerate(records, start=1)))
