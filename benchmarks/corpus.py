"""The corpus stage on generated articles, to show how its time and memory grow."""

import argparse
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--texts", type=int, nargs="+", default=[10_000, 100_000])
parser.add_argument("--words", type=int, default=520)
args = parser.parse_args()
random = np.random.default_rng(0)
endings = ["", "", "", "", "", "", ",", ".", "’"]
vocabulary = [
    "".join(random.choice(list("aeélnorstu"), random.integers(2, 9))) + random.choice(endings) for _ in range(30_000)
]
model = Path(__file__).resolve().parents[1] / "tests/data/lrp/tiny-bert"

for count in args.texts:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        draws = (random.zipf(1.1, args.words) % len(vocabulary) for _ in range(count))
        texts = [" ".join(map(vocabulary.__getitem__, draw.tolist())) for draw in draws]
        pd.DataFrame({"text": texts, "label": np.resize(["a", "b"], count)}).to_csv(folder / "corpus.csv")
        del texts
        (folder / "study.yaml").write_text(f"name: n\ncorpus: {{path: corpus.csv}}\nmodels: {{m: '{model}'}}\n")
        files = [
            "corpus/training.parquet",
            "corpus/explained.parquet",
            "corpus/mined.parquet",
            "tables/corpus.csv",
            "tables/shortcuts.csv",
        ]
        start = time.perf_counter()
        command = [sys.executable, "-m", "seedlens", "run", "study.yaml", *(f"results/n/{file}" for file in files)]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
        print(f"{count} texts: {time.perf_counter() - start:.0f} s")
        for log in sorted((logs := folder / "results/n/logs").rglob("*.log")):
            print(f"  {log.relative_to(logs)!s:25}", *re.findall("Took.*", log.read_text()))
