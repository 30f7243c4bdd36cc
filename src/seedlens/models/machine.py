"""Where a workflow job may run its model."""

from typing import NamedTuple


class Machine(NamedTuple):
    device: str  # `cpu`, `cuda` or `auto`
    threads: int
    jobs_per_gpu: int
