from pathlib import Path

import typer

from seedlens.models.prediction import predict
from seedlens.models.stored_seeds import seed_on_device
from seedlens.storage.parquet import read_parquet
from seedlens.storage.predictions import Predicted, write_predictions


def main(base: Path, weights: Path, texts: list[Path], device: str, threads: int, out: Path) -> None:
    splits, truncated = {}, []
    with seed_on_device(base, weights, device, threads) as classifier:
        # Split by split, so that a new set cannot change the batches, and so the last bits, of another.
        for path in texts:
            split = read_parquet(path).to_pydict()
            tokenized = classifier.tokenize(split["text"])
            probabilities = predict(classifier.encoder, [pieces.ids for pieces in tokenized]).softmax(-1).numpy()
            splits[path.stem] = Predicted(split["text_id"], split["label"], probabilities)
            truncated += [pieces.truncated for pieces in tokenized]
    write_predictions(out, classifier.labels, splits, truncated=truncated)


typer.run(main)
