from pathlib import Path

import typer

from seedlens.linguistic.controls import chi_squared_lists, random_lists
from seedlens.linguistic.enrichment import enrich
from seedlens.linguistic.feature import AUTOMATIC, BASIC, CONTROLS
from seedlens.linguistic.model import LinguisticModel
from seedlens.linguistic.tagged import read_tagged
from seedlens.storage.layout import Layout
from seedlens.storage.tables import read_table


def main(results: Path, most: int) -> None:
    layout = Layout(results)
    basic, train = LinguisticModel.load(layout.linguistic_model(BASIC)), read_tagged(layout.tags("train"))
    lists = {
        key: rows["word"].tolist() for key, rows in read_table(layout.table("word_lists")).groupby(["list", "label"])
    }
    automatic = enrich(basic, lists, train, most)
    automatic.save(layout.linguistic_model(AUTOMATIC))
    added = len(automatic.features) - len(basic.features)
    for name, lists_like in zip(CONTROLS, (chi_squared_lists, random_lists), strict=True):
        enrich(basic, lists_like(lists, train), train, added, exactly=True).save(layout.linguistic_model(name))


typer.run(main)
