from pathlib import Path

import typer

from seedlens.linguistic.model import LinguisticModel
from seedlens.linguistic.tagged import read_tagged
from seedlens.parquet import write_parquet


def main(model_file: Path, tags: list[Path], out: Path) -> None:
    model, rows = LinguisticModel.load(model_file), []
    for path in tags:
        tagged = read_tagged(path)
        probabilities = model.regression.probabilities(model.standardised(tagged))
        for text_id, label, found in zip(tagged.text_ids, tagged.labels, probabilities, strict=True):
            rows.append((path.stem, text_id, label, model.labels[found.argmax()], found))
    names = ["split", "text_id", "label", "prediction", "probabilities"]
    details = {"labels": model.labels, "features": len(model.features)}
    write_parquet(out, dict(zip(names, zip(*rows, strict=True), strict=True)), details)


typer.run(main)
