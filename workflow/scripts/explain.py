"""Explain one seed's predictions, by one method or by several that share a forward pass."""

from pathlib import Path
from typing import Literal

import torch

from seedlens.analyses.class_words.measuring import decisions_among
from seedlens.corpus.word_table import read_words
from seedlens.explain.store import write_explanations
from seedlens.explain.words import WordExplainer
from seedlens.models.machine import Machine
from seedlens.models.stored_seeds import seed_on_device
from seedlens.pipeline.method_part import MethodPart


def main(
    base: Path,
    weights: Path,
    words: Path,
    dtype: Literal["float32", "float64"],
    texts: int | None,
    parts: list[MethodPart],
    machine: Machine,
    reusable: Path | None = None,
) -> None:
    """`texts` keeps only the first. `reusable` has this seed's class maps, by the job's one method."""
    ways = [part.load() for part in parts]
    chosen = read_words(words)[:texts]
    known = decisions_among(reusable, ways[0]) if reusable else {}
    new = [text for text in chosen if text.text_id not in known]
    with seed_on_device(base, weights, machine) as classifier:
        classifier.network.to(getattr(torch, dtype))
        by_way = WordExplainer(classifier).decisions(new, ways)

    text_ids = [text.text_id for text in chosen]
    for part, new_maps in zip(parts, map(iter, by_way), strict=True):
        maps = [known[text_id] if text_id in known else next(new_maps) for text_id in text_ids]
        details = {} if part.start_layer is None else {"start_layer": part.start_layer}
        write_explanations(part.out, text_ids, maps, details)
