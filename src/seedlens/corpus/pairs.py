"""A pair of texts, such as a premise and a hypothesis, travels as one string. Only tokenizers and pages part it."""

from bisect import bisect_right
from collections.abc import Sequence

SEPARATOR = "\u2029"  # Unicode's paragraph separator


def joined(*texts: str) -> str:
    """One text, or the two of a pair, as that string. A separator inside a text becomes a line break."""
    return SEPARATOR.join(text.replace(SEPARATOR, "\n") for text in texts)


def sides(text: str) -> list[str]:
    """The two texts of a pair, or else the one."""
    return text.split(SEPARATOR)


def placed_sides(text: str) -> list[tuple[int, str]]:
    """The same, each with the offset at which it starts."""
    first, *second = sides(text)
    return [(0, first), *((len(first) + 1, side) for side in second)]


def word_ranges(text: str, starts: Sequence[int]) -> list[range]:
    """The indices of the words of each side, from the offsets at which the words start."""
    if SEPARATOR not in text:
        return [range(len(starts))]
    first = bisect_right(starts, text.index(SEPARATOR))
    return [range(first), range(first, len(starts))]
