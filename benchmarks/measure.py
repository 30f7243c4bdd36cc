"""Time and memory."""

import resource
import sys
import time
from collections.abc import Callable

import torch

from seedlens.models.linear import project


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    """How long `work` takes, at the best of `repeats` runs."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        if torch.cuda.is_available():
            torch.cuda.synchronize()
        times.append(time.perf_counter() - start)
    return min(times)


def without_onednn(work: Callable[[], object]) -> Callable[[], object]:
    """`work` on the matrix library that the baselines use, which shows the gain that holds on any processor."""
    return torch.backends.mkldnn.flags(enabled=False, allow_tf32=None, fp32_precision=None)(work)


def peak_gflops(device: torch.device) -> float:
    """The speed of the large float32 products that seedlens uses, which no arrangement of them can beat."""
    x = torch.randn(2048, 1024, device=device)
    weight = torch.randn(2048, 1024, device=device)
    return 2 * x.numel() * len(weight) / seconds(lambda: project(x, weight), repeats=10) / 1e9


def peak_mb() -> float:
    """The most memory that this process has held so far, on the GPU if there is one."""
    if torch.cuda.is_available():
        return torch.cuda.max_memory_allocated() / 2**20
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
