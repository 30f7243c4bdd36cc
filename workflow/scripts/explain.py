import json
from pathlib import Path

import torch
import typer

from seedlens.corpus.word_table import read_words
from seedlens.explain.custom import register_file
from seedlens.explain.store import write_explanations
from seedlens.explain.words import WordExplainer
from seedlens.models.stored_seeds import seed_on_device


def main(
    base: Path,
    weights: Path,
    words: Path,
    method: str,
    source: str,
    settings: str,
    device: str,
    threads: int,
    out: Path,
) -> None:
    """`source` is the file of a user's own method, and otherwise empty."""
    wanted = json.loads(settings)
    if source:
        register_file(method, source)
    texts = read_words(words)[: wanted["texts"]]
    with seed_on_device(base, weights, device, threads) as classifier:
        classifier.encoder.to(getattr(torch, wanted["dtype"]))
        explain = WordExplainer(classifier)
        maps = explain([text.text for text in texts], [text.spans for text in texts], method, wanted["start_layer"])
    write_explanations(out, [text.text_id for text in texts], maps, {"start_layer": wanted["start_layer"]})


typer.run(main)
