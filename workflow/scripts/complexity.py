"""Write the sizes of key sets, the words in them, and how far seeds agree on both."""

from pathlib import Path

from seedlens.analyses.complexity.tables import complexity_tables
from seedlens.analyses.equivalent import equivalent_seeds
from seedlens.complexity.store import read_key_sets
from seedlens.corpus.word_table import words_by_id
from seedlens.storage.files import Files
from seedlens.storage.tables import concatenate, write_tables


def main(key_sets: Files, texts: Path, subsets: Path, models: list[str], out: Files) -> None:
    texts_by_id = words_by_id(texts)
    parts = []
    for model in models:
        of_model = read_key_sets(key_sets.where(model=model).by("seed"))
        parts.append(complexity_tables(model, of_model, equivalent_seeds(subsets, model), texts_by_id))
    write_tables(out, concatenate(parts))
