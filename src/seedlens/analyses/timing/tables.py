"""The paper's Table 2, from the benchmark file that Snakemake writes for each job."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import pandas as pd

from seedlens.linguistic.feature import AUTOMATIC, BASIC, ENRICHED
from seedlens.storage.formats import read_stamped
from seedlens.storage.layout import Layout

# Snakemake samples memory as a job runs, so its figure for a shorter one means nothing.
_SAMPLED_SECONDS = 2

Stage = tuple[str, str, int, list[Path]]


def _row(model: str, stage: str, texts: int, benchmarks: Iterable[Path]) -> dict[str, object]:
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
        "peak_memory_mb": jobs["max_rss"][jobs["s"] > _SAMPLED_SECONDS].max(),
    }


def timing_table(
    layout: Layout,
    methods: list[str],
    seeds: dict[str, list[int]],
    epochs: dict[str, int | None],
    mined: tuple[str, str, list[int]],
    texts: dict[str, int],
) -> pd.DataFrame:
    """`epochs` has the models that train, with None if a search chose. `texts` counts each part of the corpus."""

    def of_transformer(model: str) -> Iterator[Stage]:
        stages: list[tuple[str, list[str], int, list[int]]] = []
        if model in epochs:
            winner = layout.search_winner(model)
            passes = epochs[model] or read_stamped(winner)["recipe"]["epochs"]
            stages.append(("train", [], texts["train"] * passes, seeds[model]))
        stages.append(("predict", [], texts["evaluated"], seeds[model]))
        stages += [("explain", [method], texts["explained"], seeds[model]) for method in methods]
        if texts["key_sets"]:
            stages.append(("key_sets", [], texts["key_sets"], seeds[model]))
        if model == mined[0] and mined[2]:
            stages.append(("mine", [mined[1]], texts["mined"], mined[2]))
        for rule, method, count, of_seeds in stages:
            yield model, " ".join([rule, *method]), count, [layout.benchmark(rule, model, *method, s) for s in of_seeds]

    linguistic = [
        ("tag for LING-LR", texts["train"], ["tag", "train"]),
        ("features for LING-LR", texts["train"], ["features", "train"]),
        *((f"train {name}", texts["train"], ["fit_linguistic", name]) for name in (BASIC, ENRICHED)),
        (f"train {AUTOMATIC} and controls", texts["train"], ["enrich"]),
        (f"predict {BASIC}", texts["evaluated"], ["predict_linguistic", BASIC]),
        (f"explain {BASIC}", texts["test"], ["explain_linguistic", BASIC]),
    ]
    rows = [_row(*stage) for model in seeds for stage in of_transformer(model)]
    return pd.DataFrame(rows + [_row("", stage, count, [layout.benchmark(*job)]) for stage, count, job in linguistic])
