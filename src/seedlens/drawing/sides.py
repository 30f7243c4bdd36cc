"""A pair is drawn as two texts, one under the other."""

from seedlens.corpus.pairs import SEPARATOR, word_ranges
from seedlens.corpus.word_table import Text


def on_one_line(excerpt: str) -> str:
    """Where there is no room for that, a mark stands between them."""
    return excerpt.replace(SEPARATOR, " ¶ ")


def words_by_side(text: Text) -> list[range]:
    """The indices of the words of each text of a pair. Any other text has one range."""
    return word_ranges(text.text, text.spans[:, 0].tolist())
