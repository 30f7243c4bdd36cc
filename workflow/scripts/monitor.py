"""Fit the monitor for one model's best seed, and write how accurate it is."""

from pathlib import Path

from seedlens.complexity.estimator import StoredMonitor
from seedlens.complexity.monitor_fitting import fit_monitor, labelled_sample, signals_of
from seedlens.complexity.store import read_key_sets
from seedlens.corpus.word_table import read_words
from seedlens.models.machine import Machine
from seedlens.models.stored_seeds import best_on_validation, seed_on_device
from seedlens.storage.checksums import checksum
from seedlens.storage.files import Files
from seedlens.storage.tables import with_key, write_tables


def main(
    base: Path,
    weights: Files,
    key_sets: Files,
    train: Path,
    validation: Path,
    explained: Path,
    model: str,
    recognizer: str,
    most_texts: int,
    machine: Machine,
    monitor: Path,
    out: Files,
) -> None:
    seed = best_on_validation(weights.by("seed"))
    seed_weights = weights.one(seed=seed)
    with seed_on_device(base, seed_weights, machine) as classifier:
        sample = labelled_sample(classifier, [read_words(validation), read_words(train)], most_texts, recognizer)
        held_out = signals_of(classifier, read_words(explained))
    fitted = fit_monitor(sample, held_out, read_key_sets({seed: key_sets.one(seed=seed)})["size"])
    StoredMonitor(model, seed, checksum(seed_weights), fitted.estimator, fitted.reference).save(monitor)
    write_tables(out, with_key({"monitor": fitted.table}, model=model, seed=seed))
