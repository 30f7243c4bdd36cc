"""Fit LING-LR-A from the mined word lists, and two controls from words that owe nothing to explanations."""

from pathlib import Path

from seedlens.analyses.linguistic.enriching import enriched_models
from seedlens.linguistic.model import LinguisticModel
from seedlens.linguistic.tagged import read_tagged
from seedlens.storage.files import Files
from seedlens.storage.tables import read_table


def main(basic: Path, word_lists: Path, tags: Path, most_features: int, out: Files) -> None:
    models = enriched_models(LinguisticModel.load(basic), read_table(word_lists), read_tagged(tags), most_features)
    for name, model in models.items():
        model.save(out.one(linguistic=name))
