import json
from pathlib import Path

import numpy as np
import typer

from seedlens.analysis.concordant import by_every_method
from seedlens.analysis.methods import FAITHFULNESS, method_agreement, plausibility_table, quality_table
from seedlens.corpus.rationales import marked_words
from seedlens.corpus.word_table import read_words
from seedlens.layout import Layout
from seedlens.parquet import read_parquet
from seedlens.tables import concatenate, write_tables


def main(results: Path, settings: str) -> None:
    layout, study, parts = Layout(results), json.loads(settings), []
    phrases = dict(zip(*read_parquet(layout.rationales).to_pydict().values(), strict=True))
    marks = {text.text_id: marked_words(text, phrases[text.text_id]) for text in read_words(layout.explained)}
    methods = study["methods"]
    for model, places in study["judged"].items():
        by_seed = [read_parquet(layout.faithfulness(model, place))["scores"].to_pylist() for place in range(places)]
        scores = np.array(list(zip(*filter(None, by_seed), strict=True)))
        marked = by_every_method(layout, model, methods) if any(phrases.values()) else []
        parts.append(
            {
                "method_agreement": method_agreement(model, methods, by_every_method(layout, model, methods)),
                "faithfulness": quality_table(model, methods, FAITHFULNESS, scores),
                "plausibility": plausibility_table(model, methods, marked, marks),
            }
        )
    write_tables(layout.tables, concatenate(parts))


typer.run(main)
