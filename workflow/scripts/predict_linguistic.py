"""Classify every evaluated text with one linguistic model."""

from pathlib import Path

from seedlens.analyses.linguistic.applying import predict
from seedlens.linguistic.model import LinguisticModel
from seedlens.linguistic.tagged import read_tagged
from seedlens.storage.files import Files
from seedlens.storage.predictions import write_predictions


def main(model: Path, tags: Files, out: Path) -> None:
    classifier = LinguisticModel.load(model)
    splits = {split: predict(classifier, read_tagged(path)) for split, path in tags.by("split").items()}
    write_predictions(out, classifier.labels, splits, {"features": len(classifier.features)})
