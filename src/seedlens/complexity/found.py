"""One text's key set, as searches give it and results store it."""

from typing import NamedTuple


class Found(NamedTuple):
    words: list[int]  # in the text's order; empty if no set was found
    label: str
    label_after: str | None
    first_size: int | None  # before any word was dropped
    minimal: bool  # False only if dropping words ran out of budget
    masked_label: str  # with every word masked
    seen: int  # how many words the model reads
    calls: int  # what the search cost, in forward passes
