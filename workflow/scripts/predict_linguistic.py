from pathlib import Path

import typer

from seedlens.linguistic.model import LinguisticModel
from seedlens.linguistic.tagged import read_tagged
from seedlens.storage.predictions import Predicted, write_predictions


def main(model_file: Path, tags: list[Path], out: Path) -> None:
    model, splits = LinguisticModel.load(model_file), {}
    for path in tags:
        tagged = read_tagged(path)
        probabilities = model.regression.probabilities(model.standardised(tagged))
        splits[path.stem] = Predicted(tagged.text_ids, tagged.labels, probabilities)
    write_predictions(out, model.labels, splits, {"features": len(model.features)})


typer.run(main)
