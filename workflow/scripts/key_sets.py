"""Find one seed's key sets."""

from pathlib import Path

from seedlens.complexity.key_sets import find_key_sets
from seedlens.complexity.store import write_key_sets
from seedlens.corpus.word_table import read_words
from seedlens.explain.masking import Masker
from seedlens.models.machine import Machine
from seedlens.models.stored_seeds import seed_on_device


def main(
    base: Path,
    weights: Path,
    words: Path,
    texts: int,
    recognizer: str,
    pruning_tokens: int,
    machine: Machine,
    out: Path,
) -> None:
    chosen = read_words(words)[:texts]
    with seed_on_device(base, weights, machine) as classifier:
        masker = Masker(classifier)
        prepared = masker.prepare([text.text for text in chosen], [text.spans for text in chosen])
        found = find_key_sets(masker, prepared, recognizer, pruning_tokens=pruning_tokens)
    write_key_sets(out, [text.text_id for text in chosen], found)
