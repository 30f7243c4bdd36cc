"""Read word lists and lexicons."""

import html
import math
import re
import tempfile
import zipfile
from collections import defaultdict
from collections.abc import Iterable
from importlib.util import find_spec
from pathlib import Path
from statistics import fmean

from pydantic import BaseModel, ConfigDict

from seedlens.corpus.clean import Cleaning
from seedlens.corpus.readers.delimited import decode
from seedlens.corpus.readers.sheet import read_sheet
from seedlens.errors import InputError

_clean = Cleaning(replace_urls=False, replace_numbers=False)


class Lexicon(BaseModel):
    """Where a language's lexicon comes from, and how it is laid out."""

    model_config = ConfigDict(extra="forbid")

    package: str | None = None
    url: str | None = None
    file: str | None = None  # inside the package, or inside the zip archive at `url`
    entry: str | None = None  # a pattern with the groups `word` and `score`, for files that are not tables
    word: str = "word"
    score: str | None = None
    where: dict[str, list[str]] = {}  # keep the rows that have one of these values in one of these columns

    def installed_file(self) -> Path | None:
        """The lexicon's file, if it comes in a Python package that is installed."""
        found = find_spec(self.package) if self.package else None
        return Path(found.origin).parent / str(self.file) if found and found.origin else None

    def read(self, path: Path) -> dict[str, float]:
        """Each word's mean score, which is 1 in a lexicon without scores."""
        if self.file and zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive, tempfile.TemporaryDirectory() as folder:
                members = [name for name in archive.namelist() if f"/{name}".endswith(f"/{self.file}")]
                if not members:
                    raise InputError(f"{path} does not hold {self.file}. Give the path of that file instead.")
                return self.read(Path(archive.extract(members[0], folder)))
        scores = defaultdict(list)
        for word, score in self._entries(path):
            if word and not math.isnan(score):
                scores[as_entry(word)].append(score)
        if not scores:
            raise InputError(f"The lexicon {path} has no usable entry. Check the file and its columns.")
        return {word: fmean(found) for word, found in sorted(scores.items())}

    def _entries(self, path: Path) -> Iterable[tuple[str, float]]:
        """Each word and score in the file, as written there."""
        if self.entry:
            matches = re.finditer(self.entry, decode(path, "utf-8"), re.MULTILINE)
            return [(html.unescape(match["word"]), float(match["score"])) for match in matches]
        score_column = [self.score] if self.score else []
        sheet = read_sheet(path, [self.word, *score_column, *self.where])
        scores = sheet.numbers(self.score) if self.score else [1.0] * len(sheet.lines)
        return [
            (word, scores[row])
            for row, word in enumerate(sheet.columns[self.word])
            if not self.where or any(sheet.columns[name][row].lower() in kept for name, kept in self.where.items())
        ]


def as_entry(word: str) -> str:
    """A word or phrase as the tagged texts spell it."""
    if word.isascii() and word.isalpha():  # most entries, which cleaning would leave as they are
        return word.lower()
    return _clean(word).lower()


def read_word_list(path: Path) -> list[str]:
    """The entries of a file with one word or phrase on each line, where `# ` starts a comment line."""
    lines = [line for line in decode(path, "utf-8").splitlines() if line.strip() and not line.startswith("# ")]
    if not lines:
        raise InputError(f"The word list {path} is empty. Put one word or phrase on each line.")
    return lines
