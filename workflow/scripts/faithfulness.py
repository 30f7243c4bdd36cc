import json
from pathlib import Path

import typer

from seedlens.analyses.concordant import by_every_method
from seedlens.analyses.equivalent import equivalent_seeds
from seedlens.corpus.word_table import words_by_id
from seedlens.explain.faithfulness import judge_maps
from seedlens.explain.masking import Masker
from seedlens.models.stored_seeds import seed_on_device
from seedlens.storage.layout import Layout
from seedlens.storage.parquet import write_parquet


def main(results: Path, model: str, place: int, settings: str, device: str, threads: int) -> None:
    """`place` counts among the equivalent seeds, which may be fewer."""
    layout, wanted, scores = Layout(results), json.loads(settings), {}
    seeds = equivalent_seeds(layout.table("subsets"), model)[place : place + 1]
    for seed in seeds:
        explained = by_every_method(layout, model, wanted["methods"], wanted["texts"])
        with seed_on_device(layout.base(model), layout.weights(model, seed), device, threads) as classifier:
            scores = judge_maps(Masker(classifier), words_by_id(layout.explained), explained, place, seed)
    columns = {"text_id": list(scores), "scores": list(scores.values())}
    write_parquet(layout.faithfulness(model, place), columns, {"seeds": seeds, "methods": wanted["methods"]})


typer.run(main)
