from pathlib import Path

import typer

from seedlens.encoder.device import job_device
from seedlens.encoder.prediction import predict
from seedlens.encoder.store import load_seed
from seedlens.parquet import read_parquet, write_parquet


def main(base: Path, weights: Path, texts: list[Path], device: str, threads: int, out: Path) -> None:
    classifier = load_seed(base, weights)
    rows = []
    with job_device(device, threads) as chosen:
        classifier.encoder.to(chosen)
        # Split by split, so that a new set cannot change the batches, and so the last bits, of another.
        for path in texts:
            split = read_parquet(path).to_pydict()
            tokenized = classifier.tokenize(split["text"])
            probabilities = predict(classifier.encoder, [pieces.ids for pieces in tokenized]).softmax(-1).numpy()
            for text_id, label, pieces, found in zip(
                split["text_id"], split["label"], tokenized, probabilities, strict=True
            ):
                rows.append((path.stem, text_id, label, classifier.labels[found.argmax()], found, pieces.truncated))
    names = ["split", "text_id", "label", "prediction", "probabilities", "truncated"]
    write_parquet(out, dict(zip(names, zip(*rows, strict=True), strict=True)), {"labels": classifier.labels})


typer.run(main)
