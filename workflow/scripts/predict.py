from pathlib import Path

import typer

from seedlens.encoder.device import job_device
from seedlens.encoder.prediction import predict
from seedlens.encoder.store import load_seed
from seedlens.parquet import read_parquet
from seedlens.predictions import Predicted, write_predictions


def main(base: Path, weights: Path, texts: list[Path], device: str, threads: int, out: Path) -> None:
    classifier = load_seed(base, weights)
    splits, truncated = {}, []
    with job_device(device, threads) as chosen:
        classifier.encoder.to(chosen)
        # Split by split, so that a new set cannot change the batches, and so the last bits, of another.
        for path in texts:
            split = read_parquet(path).to_pydict()
            tokenized = classifier.tokenize(split["text"])
            probabilities = predict(classifier.encoder, [pieces.ids for pieces in tokenized]).softmax(-1).numpy()
            splits[path.stem] = Predicted(split["text_id"], split["label"], probabilities)
            truncated += [pieces.truncated for pieces in tokenized]
    write_predictions(out, classifier.labels, splits, truncated=truncated)


typer.run(main)
