import json
from pathlib import Path

import typer

from seedlens.explain.store import write_explanations
from seedlens.linguistic.feature import MAPS
from seedlens.linguistic.maps import attention_maps
from seedlens.linguistic.model import LinguisticModel
from seedlens.linguistic.tagged import read_tagged
from seedlens.storage.layout import Layout
from seedlens.storage.parquet import read_parquet


def main(results: Path, name: str) -> None:
    layout = Layout(results)
    model, tagged = LinguisticModel.load(layout.linguistic_model(name)), read_tagged(layout.tags("test"))
    text_ids = read_parquet(layout.explained, ["text_id"])["text_id"].to_pylist()
    for method in MAPS:
        by_id = dict(zip(tagged.text_ids, attention_maps(model, tagged, method), strict=True))
        maps = [by_id[text_id] for text_id in text_ids]
        write_explanations(
            layout.linguistic_maps(name, method),
            text_ids,
            [found[:3] for found in maps],
            logit=[found.logit for found in maps],
            intercept=[found.intercept for found in maps],
            listed=[json.dumps(found.listed) for found in maps],
        )


typer.run(main)
