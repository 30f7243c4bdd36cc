"""Explain a few texts on untrained models and under random heads, by one method or by several."""

from pathlib import Path

from seedlens.analyses.controls.maps import write_controls
from seedlens.analyses.controls.measuring import control_maps
from seedlens.analyses.equivalent import equivalent_seeds
from seedlens.corpus.word_table import read_words
from seedlens.models.machine import Machine
from seedlens.models.store import load_base
from seedlens.models.stored_seeds import seed_on_device
from seedlens.pipeline.method_part import MethodPart
from seedlens.storage.files import Files


def main(
    base: Path,
    weights: Files,
    words: Path,
    subsets: Path,
    has_source: bool,
    texts: int,
    parts: list[MethodPart],
    machine: Machine,
) -> None:
    ways = [part.load() for part in parts]
    (model,) = weights.values("model")
    seeds = equivalent_seeds(subsets, model) or weights.values("seed")
    pretrained = load_base(base) if has_source else None
    with seed_on_device(base, weights.one(seed=seeds[0]), machine) as trained:
        by_way = control_maps(trained, pretrained, read_words(words)[:texts], ways)
    for part, maps in zip(parts, by_way, strict=True):
        write_controls(part.out, maps)
