"""A trained encoder with all that is needed to use it on text."""

from collections.abc import Sequence
from dataclasses import dataclass

from tokenizers import Tokenizer

from seedlens.models.encoder import Encoder
from seedlens.models.pieces import Pieces, tokenize


@dataclass(frozen=True)
class Classifier:
    encoder: Encoder
    tokenizer: Tokenizer
    mask_token: str | None
    labels: list[str]
    max_tokens: int
    cleaning: dict[str, bool] | None  # how its training texts were prepared; None if seedlens did not train it

    def tokenize(self, texts: Sequence[str]) -> list[Pieces]:
        return tokenize(self.tokenizer, texts, self.max_tokens)
