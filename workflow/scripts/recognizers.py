import json
from pathlib import Path

import typer

from seedlens.complexity.quality import quality_tables
from seedlens.corpus.word_table import read_words
from seedlens.explain.masking import Masker
from seedlens.models.stored_seeds import best_on_validation, seed_on_device
from seedlens.storage.layout import Layout
from seedlens.storage.tables import with_key, write_tables


def main(results: Path, settings: str, device: str, threads: int) -> None:
    layout, wanted = Layout(results), json.loads(settings)
    model = wanted["model"]
    seed = best_on_validation({seed: layout.weights(model, seed) for seed in wanted["seeds"]})
    texts = read_words(layout.words("test"))
    with seed_on_device(layout.base(model), layout.weights(model, seed), device, threads) as classifier:
        tables = quality_tables(Masker(classifier), texts, wanted["texts"], wanted["recognizer"])
    write_tables(layout.tables, with_key(tables, model=model, seed=seed))


typer.run(main)
