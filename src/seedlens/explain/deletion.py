"""Delete words from a text, and leave it spaced as a writer would have."""

from collections.abc import Collection
from typing import NamedTuple
from unicodedata import east_asian_width

import numpy as np

from seedlens.corpus.pairs import SEPARATOR, placed_sides, word_ranges
from seedlens.explain.words import Spans


class Shortened(NamedTuple):
    text: str
    spans: Spans  # of every word; a deleted word's is empty


def without_words(text: str, spans: Spans, deleted: Collection[int]) -> Shortened:
    """A pair stays a pair, even if one of its texts is left empty."""
    texts: list[str] = []
    moved = []
    for (start, side), words in zip(placed_sides(text), word_ranges(text, spans[:, 0].tolist()), strict=True):
        found = _shortened(side, spans[words.start : words.stop] - start, {index - words.start for index in deleted})
        moved.append(found.spans + sum(len(before) + len(SEPARATOR) for before in texts))
        texts.append(found.text)
    return Shortened(SEPARATOR.join(texts), np.concatenate(moved))


def _shortened(text: str, spans: Spans, gone: set[int]) -> Shortened:
    """Each word goes with the space before it, since a doubled space is a token of its own to some tokenizers."""
    parts: list[str] = []
    length = 0
    new_spans = []
    previous_end = 0
    for index, (start, end) in enumerate(spans.tolist()):
        gap = text[previous_end:start]
        previous_end = end
        if index in gone or not text[start:end]:
            new_spans.append((length, length))
            continue
        if not parts:
            gap = text[: spans[0, 0]]
        elif index - 1 in gone and not gap and _would_fuse(parts[-1][-1], text[start]):
            gap = " "
        parts.append(gap + text[start:end])
        length += len(parts[-1])
        new_spans.append((length - (end - start), length))
    return Shortened("".join(parts) + text[previous_end:], np.array(new_spans, np.int32).reshape(-1, 2))


def _would_fuse(*neighbours: str) -> bool:
    """Whether two characters, side by side, would read as one word. Chinese and Japanese have no spaces to lose."""
    return all(character.isalnum() and east_asian_width(character) != "W" for character in neighbours)
