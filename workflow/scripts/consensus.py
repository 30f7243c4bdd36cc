import json
from itertools import product
from pathlib import Path

import typer

from seedlens.analyses.concordant import concordant_maps
from seedlens.analyses.consensus.tables import consensus_tables
from seedlens.analyses.equivalent import equivalent_seeds
from seedlens.corpus.word_table import read_words
from seedlens.storage.layout import Layout
from seedlens.storage.tables import concatenate, write_tables


def main(results: Path, settings: str) -> None:
    layout, study, parts = Layout(results), json.loads(settings), []
    words = {text.text_id: text.words for text in read_words(layout.explained)}
    for model, method in product(study["models"], study["methods"]):
        models = len(equivalent_seeds(layout.table("subsets"), model))
        parts.append(consensus_tables(model, method, concordant_maps(layout, model, method), words, models))
    write_tables(layout.tables, concatenate(parts))


typer.run(main)
