"""Write each model's accuracy beside the stability of its explanations."""

from pathlib import Path

from seedlens.analyses.equivalent import equivalent_seeds
from seedlens.analyses.tradeoff.tables import tradeoff_table
from seedlens.storage.files import Files
from seedlens.storage.tables import read_table, write_table


def main(
    predictions: Files,
    subsets: Path,
    agreement: Path,
    curves: Path,
    linguistic: Path,
    models: list[str],
    method: str,
    out: Path,
) -> None:
    table = tradeoff_table(
        predictions={model: predictions.of_seeds(equivalent_seeds(subsets, model), model=model) for model in models},
        agreement=read_table(agreement, method=method, subset="equivalent"),
        curves=read_table(curves, method=method),
        linguistic=read_table(linguistic, split="test"),
    )
    write_table(out, table)
