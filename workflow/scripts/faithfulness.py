import json
from pathlib import Path

import numpy as np
import typer

from seedlens.analysis.concordant import by_every_method
from seedlens.analysis.equivalence import equivalent_seeds
from seedlens.corpus.word_table import read_words
from seedlens.encoder.device import job_device
from seedlens.encoder.store import load_seed
from seedlens.explain.faithfulness import faithfulness
from seedlens.explain.masking import Masker
from seedlens.layout import Layout
from seedlens.parquet import write_parquet
from seedlens.stats.consensus import consensus


def main(results: Path, model: str, place: int, settings: str, device: str, threads: int) -> None:
    """`place` counts among the equivalent seeds, which may be fewer."""
    layout, wanted, scores = Layout(results), json.loads(settings), {}
    texts = {text.text_id: text for text in read_words(layout.explained)}
    for seed in (seeds := equivalent_seeds(layout.tables, model)[place : place + 1]):
        masker, random = Masker(load_seed(layout.base(model), layout.weights(model, seed))), np.random.default_rng(seed)
        with job_device(device, threads) as chosen:
            masker.classifier.encoder.to(chosen)
            for text_id, _, maps in by_every_method(layout, model, wanted["methods"], wanted["texts"]):
                (text,) = masker.prepare([texts[text_id].text], [texts[text_id].spans])
                judged = [found for of_method in maps for found in (of_method[place], consensus(of_method).mean)]
                if text.seen:
                    scores[text_id] = faithfulness(masker, text, [random.permutation(maps.shape[-1]), *judged]).tolist()
    columns = {"text_id": list(scores), "scores": list(scores.values())}
    write_parquet(layout.faithfulness(model, place), columns, {"seeds": seeds, "methods": wanted["methods"]})


typer.run(main)
