from pathlib import Path

import typer

from seedlens.linguistic.catalogue import Catalogue
from seedlens.linguistic.feature import ENRICHED
from seedlens.linguistic.tagged import read_tagged
from seedlens.linguistic.values import feature_values
from seedlens.storage.parquet import write_parquet


def main(catalogue: Path, tags: Path, out: Path) -> None:
    features, tagged = Catalogue.load(catalogue).of(ENRICHED), read_tagged(tags)
    columns = {"text_id": tagged.text_ids, "label": tagged.labels, "values": list(feature_values(features, tagged))}
    write_parquet(out, columns, {"features": [feature.name for feature in features]})


typer.run(main)
