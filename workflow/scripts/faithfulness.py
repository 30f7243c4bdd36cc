"""Measure how faithful each method's maps are to one of the equivalent seeds."""

from pathlib import Path

from seedlens.analyses.concordant import equivalent_maps
from seedlens.analyses.methods.judging import judge_seed
from seedlens.analyses.methods.scores import write_scores
from seedlens.corpus.word_table import words_by_id
from seedlens.models.machine import Machine
from seedlens.storage.files import Files


def main(
    base: Path,
    weights: Files,
    explanations: Files,
    texts: Path,
    subsets: Path,
    place: int,
    most_texts: int,
    machine: Machine,
    out: Path,
) -> None:
    by_method = equivalent_maps(explanations, subsets)
    write_scores(out, judge_seed(base, weights.by("seed"), by_method, place, words_by_id(texts), most_texts, machine))
