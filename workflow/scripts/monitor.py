import json
from pathlib import Path

import typer

from seedlens.checksums import checksum
from seedlens.complexity.estimator import StoredMonitor, drift_scores, size_classes
from seedlens.complexity.monitor_fitting import fit_estimator, labelled_sample, monitor_table, signals_of
from seedlens.complexity.store import read_key_sets
from seedlens.corpus.word_table import read_words
from seedlens.encoder.device import job_device
from seedlens.encoder.selection import best_on_validation
from seedlens.encoder.store import load_seed
from seedlens.layout import Layout
from seedlens.tables import with_key, write_tables


def main(results: Path, settings: str, device: str, threads: int) -> None:
    layout, wanted = Layout(results), json.loads(settings)
    model = wanted["model"]
    seed = best_on_validation({seed: layout.weights(model, seed) for seed in wanted["seeds"]})
    classifier = load_seed(layout.base(model), layout.weights(model, seed))
    with job_device(device, threads) as chosen:
        classifier.encoder.to(chosen)
        splits = [read_words(layout.words(split)) for split in ("validation", "train")]
        fitted_on = labelled_sample(classifier, splits, wanted["texts"], wanted["recognizer"])
        held_out = signals_of(classifier, read_words(layout.explained))
    estimator = fit_estimator(*fitted_on)
    reference = drift_scores(estimator.probabilities(held_out)).tolist()
    StoredMonitor(model, seed, checksum(layout.weights(model, seed)), estimator, reference).save(layout.monitor)
    sizes = size_classes(read_key_sets({seed: layout.key_sets(model, seed)})["size"])
    table = monitor_table(estimator, fitted_on, (held_out[: len(sizes)], sizes))
    write_tables(layout.tables, with_key({"monitor": table}, model=model, seed=seed))


typer.run(main)
