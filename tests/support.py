import csv
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
DATA = ROOT / "tests" / "data"
TINY_BERT = DATA / "lrp" / "tiny-bert"
TINY_CAMEMBERT = DATA / "lrp" / "tiny-camembert"


def outside_data(name):
    path = ROOT.parent / "shared" / "data" / name
    if not path.exists():
        pytest.skip(f"{name} is other people's data, which the repository does not hold")
    return path


def write_csv(path, rows, **dialect):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, **dialect).writerows(rows)
    return path
