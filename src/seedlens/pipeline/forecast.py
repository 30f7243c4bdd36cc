"""What a run is about to do, how long it should take, and whether the disk can hold it."""

import shutil
import timeit
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
from threadpoolctl import threadpool_limits

from seedlens.drawing.durations import duration
from seedlens.drawing.sizes import file_size
from seedlens.errors import InputError
from seedlens.pipeline.costs import Costs

_JOB_SECONDS = 0.7  # to start, read and write
_IMPORT_SECONDS = 12
_SHARE_OF_PEAK = 0.8
_SMALL_FILE_BYTES = 100_000
STAGES = {
    "search": "Hyperparameter search",
    "train": "Training",
    "train_varied": "Training",
    "train_planted": "Training",
    "predict": "Predictions",
    "explain": "Explanations",
    "explain_together": "Explanations",
    "explain_varied": "Explanations",
    "explain_planted": "Explanations",
    "control_maps": "Explanations",
    "control_maps_together": "Explanations",
    "class_maps": "Explanations",
    "mine": "Explanations",
    "key_sets": "Key sets",
    "comprehensiveness": "Faithfulness",
    "faithfulness": "Faithfulness",
}
OTHER_STAGE = "Other steps"


@dataclass(frozen=True)
class Forecast:
    stages: dict[int, str]  # by job number
    seconds: dict[int, float]  # on one core of this machine
    disk_bytes: int
    cores: int

    @classmethod
    def of(cls, jobs: Iterable[Any], costs: Callable[[str], Costs], texts: dict[str, int], cores: int) -> Self:
        """`jobs` are Snakemake's. `texts` counts those of `train`, and the `explained` ones."""
        stages = {}
        seconds = {}
        disk_bytes = 0
        gflops = _SHARE_OF_PEAK * _peak_gflops()
        for job in jobs:
            stages[job.jobid] = STAGES.get(job.rule.name, OTHER_STAGE)
            seconds[job.jobid] = _JOB_SECONDS + job.resources.get("gflop", 0) / gflops
            model = job.wildcards.get("model")
            # What a job replaces stays in the store, and so frees nothing.
            for path in map(Path, job.output):
                disk_bytes += _stored_bytes(path, costs(model), texts) if model else _SMALL_FILE_BYTES
        return cls(stages, seconds, disk_bytes, cores)

    def check_disk(self, folder: Path) -> None:
        existing = next(path for path in (folder, *folder.resolve().parents) if path.exists())
        free = shutil.disk_usage(existing).free
        if free < self.disk_bytes:
            raise InputError(
                f"This run needs about {file_size(self.disk_bytes)} in {folder}, and its disk has {file_size(free)} "
                "free. Free some space, perhaps with `seedlens clean`, lower `seeds`, or run from a larger disk. "
                "Finished work is kept."
            )

    def jobs_by_stage(self) -> dict[str, int]:
        """The stages that have jobs, in the order of the workflow."""
        counts = Counter(self.stages.values())
        return {stage: counts[stage] for stage in [*STAGES.values(), OTHER_STAGE] if counts[stage]}

    def __str__(self) -> str:
        listed = [f"{stage.lower()} ({count})" for stage, count in self.jobs_by_stage().items()]
        time = _IMPORT_SECONDS + max(sum(self.seconds.values()) / self.cores, *self.seconds.values())
        return (
            f"Jobs to run: {', '.join(listed)}.\nExpect about {file_size(self.disk_bytes)} of disk, and roughly "
            f"{duration(time)} on {self.cores} CPU core{'s' * (self.cores > 1)} like this machine's."
        )


def _stored_bytes(path: Path, costs: Costs, texts: dict[str, int]) -> int:
    if path.suffix == ".safetensors":
        return costs.seed_bytes(texts["train"])
    return costs.base_bytes() if path.name == "base" else 4 * texts["explained"] * costs.mean_tokens


def _peak_gflops() -> float:
    square = np.ones((512, 512), np.float32)
    with threadpool_limits(1):
        return 2 * len(square) ** 3 / min(timeit.repeat(lambda: square @ square, number=1, repeat=10)) / 1e9
