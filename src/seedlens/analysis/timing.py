"""The paper's Table 2, from the benchmark file that Snakemake writes for each job."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd


def timing_row(model: str, stage: str, texts: int, benchmarks: Iterable[Path]) -> dict[str, object]:
    """`texts` is how many texts one job goes through. A benchmark file that was deleted is passed over."""
    jobs = pd.DataFrame(
        [pd.read_csv(path, sep="\t").iloc[0] for path in benchmarks if path.exists()], columns=["s", "max_rss"]
    ).apply(pd.to_numeric, errors="coerce")
    median = jobs["s"].median()
    return {
        "model": model,
        "stage": stage,
        "jobs": len(jobs),
        "texts": texts,
        "median_seconds": median,
        "seconds_per_1000_texts": median * 1000 / texts,
        "total_seconds": jobs["s"].sum(),
        "peak_memory_mb": jobs["max_rss"].max(),
    }
