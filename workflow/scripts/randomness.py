import json
from pathlib import Path

import typer

from seedlens.analyses.randomness.tables import randomness_table
from seedlens.corpus.word_table import read_words
from seedlens.storage.layout import Layout
from seedlens.storage.tables import read_table, write_tables


def main(results: Path, settings: str) -> None:
    layout, study, groups = Layout(results), json.loads(settings), {}
    model, method, seeds = study["model"], study["method"], study["seeds"]
    if usual := [layout.explanations(model, method, seed) for seed in seeds]:
        for stream in study["streams"]:
            groups[stream] = [usual[0], *(layout.varied_explanations(model, stream, method, s) for s in seeds[1:])]
        groups["all"] = usual
    truth = {text.text_id: text.label for text in read_words(layout.explained)}
    rounding = read_table(layout.table("rounding"), model=model, method=method)["r"]
    write_tables(layout.tables, {"randomness": randomness_table(model, method, groups, truth, rounding)})


typer.run(main)
