import json
from pathlib import Path

import typer

from seedlens.complexity.monitor_fitting import fit_monitor
from seedlens.models.stored_seeds import best_on_validation, seed_on_device
from seedlens.storage.layout import Layout
from seedlens.storage.tables import with_key, write_tables


def main(results: Path, settings: str, device: str, threads: int) -> None:
    layout, wanted = Layout(results), json.loads(settings)
    model = wanted["model"]
    seed = best_on_validation({seed: layout.weights(model, seed) for seed in wanted["seeds"]})
    with seed_on_device(layout.base(model), layout.weights(model, seed), device, threads) as classifier:
        monitor, table = fit_monitor(layout, model, seed, classifier, wanted["texts"], wanted["recognizer"])
    monitor.save(layout.monitor)
    write_tables(layout.tables, with_key({"monitor": table}, model=model, seed=seed))


typer.run(main)
