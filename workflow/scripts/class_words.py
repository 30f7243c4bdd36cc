"""Write the words and phrases that push each model toward each class."""

from pathlib import Path

from seedlens.analyses.class_words.sample import even_sample
from seedlens.analyses.class_words.tables import chi_squared_table, class_word_tables
from seedlens.analyses.equivalent import equivalent_seeds
from seedlens.analyses.verdict.followed import read_followed
from seedlens.corpus.word_table import read_splits
from seedlens.explain.store import read_explanations
from seedlens.storage.files import Files
from seedlens.storage.tables import concatenate, write_tables


def main(maps: Files, words: Files, subsets: Path, followed: Path, texts: int, out: Files) -> None:
    sample = even_sample(read_splits(words), texts) if maps else []
    by_id = {text.text_id: text for text in sample}
    parts = []
    for model, (method, _) in read_followed(followed).items():
        by_seed = maps.where(model=model).by("seed")
        files = [by_seed[seed] for seed in equivalent_seeds(subsets, model) if seed in by_seed]
        parts.append(class_word_tables(model, method, read_explanations(files), by_id))
    write_tables(out, concatenate(parts) | {"chi_squared_words": chi_squared_table(sample)})
