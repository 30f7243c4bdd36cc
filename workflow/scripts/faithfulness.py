"""Measure how faithful each method's maps are to one of the equivalent seeds."""

from pathlib import Path

from seedlens.analyses.concordant import equivalent_maps
from seedlens.analyses.methods.judging import judge_seed
from seedlens.analyses.methods.scores import scores_by_text, write_scores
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
    most_seeds: int,
    most_texts: int,
    machine: Machine,
    out: Path,
    earlier: Path | None = None,
) -> None:
    """Without `earlier`, it measures only what the verdict needs. With that job's file, it adds the rest."""
    scores = judge_seed(
        base=base,
        weights=weights.by("seed"),
        by_method=equivalent_maps(explanations, subsets),
        place=place,
        most_seeds=most_seeds,
        texts=words_by_id(texts),
        most_texts=most_texts,
        earlier=scores_by_text(earlier) if earlier else None,
        machine=machine,
    )
    write_scores(out, scores)
