"""Score each recognizer against the ground truth, on one model's best seed."""

from pathlib import Path

from seedlens.complexity.quality import quality_tables
from seedlens.corpus.word_table import read_words
from seedlens.explain.masking import Masker
from seedlens.models.machine import Machine
from seedlens.models.stored_seeds import best_on_validation, seed_on_device
from seedlens.storage.files import Files
from seedlens.storage.tables import with_key, write_tables


def main(
    base: Path, weights: Files, texts: Path, model: str, recognizer: str, most_texts: int, machine: Machine, out: Files
) -> None:
    seed = best_on_validation(weights.by("seed"))
    test = read_words(texts)
    with seed_on_device(base, weights.one(seed=seed), machine) as classifier:
        tables = quality_tables(Masker(classifier), test, most_texts, recognizer)
    write_tables(out, with_key(tables, model=model, seed=seed))
