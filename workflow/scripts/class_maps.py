"""Explain a sample of training and validation texts toward each class, by one seed."""

from pathlib import Path

from seedlens.analyses.class_words.measuring import maps_toward
from seedlens.analyses.class_words.sample import even_sample, questions_about
from seedlens.corpus.word_table import read_splits
from seedlens.explain.store import write_explanations
from seedlens.models.machine import Machine
from seedlens.models.stored_seeds import seed_on_device
from seedlens.pipeline.method_part import MethodPart
from seedlens.storage.files import Files


def main(base: Path, weights: Path, words: Files, texts: int, parts: list[MethodPart], machine: Machine) -> None:
    (part,) = parts
    way = part.load()
    questions = questions_about(even_sample(read_splits(words), texts))
    with seed_on_device(base, weights, machine) as classifier:
        maps = maps_toward(classifier, questions, way.method, way.start_layer)
    write_explanations(part.out, [question.text.text_id for question in questions], maps)
