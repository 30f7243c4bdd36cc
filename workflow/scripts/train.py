import json
from pathlib import Path

import typer

from seedlens.models.device import job_device
from seedlens.models.store import load_base, save_seed
from seedlens.storage.parquet import read_details, read_parquet
from seedlens.training.seed import Labelled, train_seed


def main(base: Path, texts: Path, seed: int, settings: str, device: str, threads: int, out: Path) -> None:
    rows = read_parquet(texts).to_pylist()
    train, validation = (
        [Labelled(row["text"], row["label"]) for row in rows if row["split"] == split]
        for split in ("train", "validation")
    )
    with job_device(device, threads) as chosen:
        trained = train_seed(
            load_base(base), train, validation, seed, chosen, **read_details(texts), **json.loads(settings)
        )
        save_seed(out, *trained)


typer.run(main)
