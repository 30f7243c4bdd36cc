"""Whole training jobs per hour, beside transformers' Trainer with dynamic padding and fused AdamW."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

import torch
from common import MINILM, SIZES, parse, pretrained, random_model
from texts import add_arguments, random_ids, sample_texts

from seedlens.models.base import copy_base
from seedlens.models.device import has_bfloat16
from seedlens.models.linear import USES_ONEDNN
from seedlens.models.quiet import quiet_transformers
from seedlens.pipeline.shell import MEMORY_TUNING

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--model", default=MINILM, help=f"or one of {list(SIZES)}, for random weights and random articles")
add_arguments(parser, texts=560)
parser.add_argument("--jobs", type=int, default=2, help="side by side")
parser.add_argument("--lora", type=int, default=0, help="its rank; Trainer then gets peft")
args = parse(parser)
scratch = tempfile.TemporaryDirectory()
folder = Path(scratch.name)

with quiet_transformers():
    if args.model in SIZES:
        model, tokenizer = random_model(args.model, torch.device("cpu"))
        articles = random_ids("articles", 512 * args.texts)[: args.texts]
        texts = [" ".join(f"w{i}" for i in ids[2:]) for ids in articles]
    else:
        model, tokenizer = pretrained(args.model)
        texts = sample_texts(args)
    model.save_pretrained(folder / "theirs")
    tokenizer.save_pretrained(folder / "theirs")
del model
copy_base(str(folder / "theirs"), folder / "ours")
(folder / "texts.json").write_text(json.dumps(texts))
lengths = [len(ids) for ids in tokenizer(texts, truncation=True, max_length=512)["input_ids"]]
print(f"{args.model}: {len(texts)} texts of {min(lengths)} to {max(lengths)} tokens, mean {sum(lengths) // len(texts)}")


def run_job(kind: str, precision: str, seed: int) -> dict[str, float]:
    """Train one seed in a process of its own, and return what it measured."""
    script = Path(__file__).with_name("training_job.py")
    words = [script, kind, precision, folder, seed, args.device, args.threads, args.lora]
    # Trainer too gets the memory settings of the workflow's jobs.
    environment = os.environ | MEMORY_TUNING | {"OMP_NUM_THREADS": str(args.threads)}
    # Through a shell, since a direct child would inherit this process's peak memory as its own.
    command = ["sh", "-c", '"$@"; exit', "sh", sys.executable, *map(str, words)]
    done = subprocess.run(command, env=environment, text=True, capture_output=True)
    if done.returncode:
        sys.exit(done.stderr)
    return json.loads(done.stdout.splitlines()[-1])


class Cost(NamedTuple):
    whole_seconds: float  # for a seed, with start-up
    training_seconds: float
    peak_mb: float
    disk_mb: float


def cost_of(kind: str, precision: str) -> Cost:
    """Run the jobs side by side, as the workflow would."""
    start = time.perf_counter()
    with ThreadPoolExecutor(args.jobs) as pool:
        jobs = list(pool.map(partial(run_job, kind, precision), range(args.jobs)))
    return Cost(
        whole_seconds=(time.perf_counter() - start) / args.jobs,
        training_seconds=max(job["training"] for job in jobs),
        peak_mb=max(job["peak"] for job in jobs),
        disk_mb=max(job["disk"] for job in jobs),
    )


contenders = [("Trainer", "float32"), ("seedlens", "float32")]
if args.device.type == "cpu" and USES_ONEDNN:
    contenders.append(("seedlens without oneDNN", "float32"))
if has_bfloat16(args.device):
    contenders += [("Trainer", "bfloat16"), ("seedlens", "bfloat16")]
print(f"{f'{args.jobs} jobs at once':34}s a seed  jobs an hour  ratio  without start-up  peak MB  MB on disk")
baseline = None
for kind, precision in contenders:
    cost = cost_of(kind, precision)
    baseline = baseline or cost
    print(
        f"{f'{kind}, {precision}':34}{cost.whole_seconds:8.1f}{3600 / cost.whole_seconds:14.0f}"
        f"{baseline.whole_seconds / cost.whole_seconds:7.2f}{baseline.training_seconds / cost.training_seconds:18.2f}"
        f"{cost.peak_mb:9.0f}{cost.disk_mb:12.0f}",
        flush=True,
    )
