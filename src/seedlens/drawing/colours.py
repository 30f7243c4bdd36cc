"""The colours of relevance, which the figures, the pages and the terminal share."""

BLUE, ORANGE, PURPLE = "#1f63a8", "#c85a00", "#96328c"  # a transformer's map, LING-LR's, and against the class
DARKEST = 0.65  # the opacity of the most relevant word, under which black text stays legible


def channels(colour: str) -> list[int]:
    """Red, green and blue, from 0 to 255."""
    return list(bytes.fromhex(colour.removeprefix("#")))
