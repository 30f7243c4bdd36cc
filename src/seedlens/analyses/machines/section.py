"""What differs between the machines on which a model's seeds were trained."""

from collections import defaultdict
from typing import Any

import pandas as pd

from seedlens.analyses.machines.tables import library_versions
from seedlens.analyses.results import Results


def differences(results: Results, model: str) -> dict[str, dict[str, list[int]]]:
    """For each trait that differs, the seeds with each value: {"device": {"cpu": [0, 1], "cuda": [2]}}."""
    seeds: defaultdict[str, dict[str, list[int]]] = defaultdict(dict)
    for row in results.rows("machines", model=model).itertuples():
        for trait, value in _known_traits(row).items():
            seeds[trait].setdefault(value, []).append(row.seed)
    return {trait: by_value for trait, by_value in seeds.items() if len(by_value) > 1}


def _known_traits(row: Any) -> dict[str, str]:
    """What one row of `machines` records. A blank is unknown, and so no difference."""
    versions = {"torch": row.torch, **library_versions(row.libraries)}
    traits = {
        "device": row.device,
        "processor": row.processor,
        "number of threads": "" if pd.isna(row.threads) else f"{row.threads:.0f}",
        **{f"version of {library}": version for library, version in versions.items()},
    }
    return {trait: value for trait, value in traits.items() if value}
