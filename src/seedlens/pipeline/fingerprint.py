"""Hashes that change when, and only when, a result could."""

import ast
import hashlib
import json
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from seedlens.corpus.readers.folder import text_files
from seedlens.errors import InputError
from seedlens.storage.checksums import checksum

PACKAGE = Path(__file__).parents[1]
_CHECKPOINT_SUFFIXES = (".json", ".safetensors", ".txt", ".model")


def canonical(value: object) -> str:
    return json.dumps(value, sort_keys=True, default=str)


def value_hash(value: object) -> str:
    return hashlib.sha256(canonical(value).encode()).hexdigest()


def file_hash(path: Path) -> str:
    """Of a file, or of a corpus that is a folder of texts."""
    if path.is_dir():
        return value_hash([(name.as_posix(), file_hash(path / name)) for name in text_files(path)])
    try:
        return checksum(path)
    except OSError as error:
        raise InputError(
            f"Cannot read {path}: {error.strerror}. Paths in a study file start from that file's folder."
        ) from None


def checkpoint_hash(folder: Path) -> str:
    return value_hash({path.name: file_hash(path) for path in folder.iterdir() if path.suffix in _CHECKPOINT_SUFFIXES})


def code_hash(entry: Path) -> str:
    """Covers a file and every module of the package that it imports, but not their comments, docstrings or layout."""
    reached, waiting = set(), [entry]
    while waiting:
        if (path := waiting.pop()) not in reached:
            reached.add(path)
            waiting += _read(path)[1]
    return value_hash(sorted(_read(path)[0] for path in reached))


@cache
def _read(path: Path) -> tuple[str, list[Path]]:
    tree = ast.parse(path.read_bytes())
    imported: list[Path] = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
            node.body = [line for line in node.body if not _is_docstring(line)]
        imported += _imported_files(node)
    # Unlike ast.dump, unparsing does not spell out the fields that each Python release adds.
    return value_hash(ast.unparse(tree)), imported


def _is_docstring(line: ast.stmt) -> bool:
    return isinstance(line, ast.Expr) and isinstance(line.value, ast.Constant) and isinstance(line.value.value, str)


def _imported_files(node: ast.AST) -> Iterator[Path]:
    if isinstance(node, ast.Import):
        modules = [alias.name for alias in node.names]
    elif isinstance(node, ast.ImportFrom):
        modules = [str(node.module), *(f"{node.module}.{alias.name}" for alias in node.names)]
    else:
        return
    for package, *parts in (module.split(".") for module in modules):
        if package == PACKAGE.name and parts and (path := PACKAGE.joinpath(*parts).with_suffix(".py")).is_file():
            yield path
