"""What the benchmarks share. It needs only torch, transformers, accelerate and numpy."""

import argparse
import resource
import time
from collections.abc import Callable

import numpy as np
import torch
from transformers import BertConfig, BertForSequenceClassification

from seedlens.encoder.architecture import Architecture
from seedlens.encoder.device import choose_device
from seedlens.encoder.linear import project
from seedlens.encoder.model import Encoder
from seedlens.encoder.names import from_transformers

SIZES = {"base": {}, "minilm": {"hidden_size": 384, "intermediate_size": 1536}}


def parse(parser: argparse.ArgumentParser) -> argparse.Namespace:
    parser.add_argument("--threads", type=int, default=1, help="workflow jobs use one")
    parser.add_argument("--device", type=choose_device, default="auto")
    args = parser.parse_args()
    torch.set_num_threads(args.threads)
    print(f"torch {torch.__version__}, {args.device}, {args.threads} thread(s)")
    return args


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    """The best of `repeats` runs."""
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
    """Of the large float32 products that seedlens uses, which bounds what any arrangement of them can reach."""
    x, weight = torch.randn(2048, 1024, device=device), torch.randn(2048, 1024, device=device)
    return 2 * x.numel() * len(weight) / seconds(lambda: project(x, weight), repeats=10) / 1e9


def peak_mb() -> float:
    """Of this process so far, on the GPU if it has used one."""
    if torch.cuda.is_available():
        return torch.cuda.max_memory_allocated() / 2**20
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**10


def random_model(size: str, device: torch.device) -> tuple[BertForSequenceClassification, Encoder]:
    """transformers' model with random weights, and seedlens's encoder holding the same."""
    theirs = BertForSequenceClassification(BertConfig(**SIZES[size])).eval().requires_grad_(False).to(device)
    architecture = Architecture.from_config(theirs.config.to_dict(), size)
    ours = Encoder(architecture, classes=2)
    ours.load_state_dict(from_transformers(architecture, theirs.state_dict()), assign=True)
    return theirs, ours


def random_texts(lengths: str, tokens: int) -> list[list[int]]:
    """About `tokens` ids. `lengths` is a number, `mixed` for sentences and paragraphs, or `articles`."""
    random, texts = np.random.default_rng(0), []
    while tokens > 0:
        if lengths.isdecimal():
            length = int(lengths)
        else:
            length = int(np.clip(random.lognormal(np.log(48 if lengths == "mixed" else 600), 0.7), 8, 512))
        texts.append(random.integers(1000, 30000, length).tolist())
        tokens -= length
    return texts
