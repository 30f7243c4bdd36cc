import json
from pathlib import Path

import typer

from seedlens.complexity.quality import quality_tables
from seedlens.corpus.word_table import read_words
from seedlens.encoder.device import job_device
from seedlens.encoder.selection import best_on_validation
from seedlens.encoder.store import load_seed
from seedlens.explain.masking import Masker
from seedlens.layout import Layout
from seedlens.tables import with_key, write_tables


def main(results: Path, settings: str, device: str, threads: int) -> None:
    layout, wanted = Layout(results), json.loads(settings)
    model = wanted["model"]
    seed = best_on_validation({seed: layout.weights(model, seed) for seed in wanted["seeds"]})
    masker = Masker(load_seed(layout.base(model), layout.weights(model, seed)))
    with job_device(device, threads) as chosen:
        masker.classifier.encoder.to(chosen)
        tables = quality_tables(masker, read_words(layout.words("test")), wanted["texts"], wanted["recognizer"])
    write_tables(layout.tables, with_key(tables, model=model, seed=seed))


typer.run(main)
