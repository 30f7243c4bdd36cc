"""Fit LING-LR or LING-LR-E on the training texts."""

from pathlib import Path

from seedlens.analyses.linguistic.fitting import fit_model
from seedlens.linguistic.catalogue import Catalogue
from seedlens.storage.parquet import read_details


def main(catalogue: Path, features: Path, training_set: Path, name: str, out: Path) -> None:
    corpus = read_details(training_set)
    fit_model(name, Catalogue.load(catalogue), features, corpus["labels"], corpus["cleaning"]).save(out)
