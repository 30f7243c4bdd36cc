"""Which seeds count in the analyses that compare explanations."""

from pathlib import Path

from seedlens.storage.tables import read_table


def equivalent_seeds(subsets: Path, model: str) -> list[int]:
    """The seeds of `model` that the table `subsets` finds statistically equivalent."""
    return read_table(subsets, model=model, subset="equivalent")["seed"].tolist()
