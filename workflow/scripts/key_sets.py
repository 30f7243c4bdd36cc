import json
from pathlib import Path

import typer

from seedlens.complexity.key_sets import find_key_sets
from seedlens.complexity.store import write_key_sets
from seedlens.corpus.word_table import read_words
from seedlens.explain.masking import Masker
from seedlens.models.stored_seeds import seed_on_device


def main(base: Path, weights: Path, words: Path, settings: str, device: str, threads: int, out: Path) -> None:
    wanted = json.loads(settings)
    texts = read_words(words)[: wanted["texts"]]
    with seed_on_device(base, weights, device, threads) as classifier:
        masker = Masker(classifier)
        prepared = masker.prepare([text.text for text in texts], [text.spans for text in texts])
        found = find_key_sets(masker, prepared, wanted["recognizer"], pruning_tokens=wanted["pruning_tokens"])
    write_key_sets(out, [text.text_id for text in texts], found)


typer.run(main)
