"""Whole training jobs per hour, beside transformers' Trainer with dynamic padding and fused AdamW."""

import argparse
import csv
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from common import SIZES, parse, random_model, random_texts
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from seedlens.encoder.checkpoint import copy_base, quiet_transformers

HERE = Path(__file__).resolve().parent
parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument(
    "--model",
    default="sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    help="or a size, for random weights and texts",
)
parser.add_argument("--corpus", type=Path, default=HERE.parent / "resources/demo/articles.csv")
parser.add_argument("--lengths", default="articles", help="of random texts")
parser.add_argument("--texts", type=int, default=240)
parser.add_argument("--jobs", type=int, default=2, help="side by side, each on one thread")
args = parse(parser)
scratch = tempfile.TemporaryDirectory()
folder = Path(scratch.name)

with quiet_transformers():
    if args.model in SIZES:
        model, tokenizer = (
            random_model(args.model, "cpu")[0],
            AutoTokenizer.from_pretrained(HERE.parent / "tests/data/lrp/tiny-bert"),
        )
        ids = random_texts(args.lengths, 512 * args.texts)[: args.texts]
    else:
        model, tokenizer = (
            AutoModelForSequenceClassification.from_pretrained(args.model),
            AutoTokenizer.from_pretrained(args.model),
        )
        with args.corpus.open(encoding="utf-8", newline="") as file:
            texts = [row["text"] for row in csv.DictReader(file)]
        ids = tokenizer(texts[:: max(1, len(texts) // args.texts)][: args.texts], truncation=True, max_length=512)[
            "input_ids"
        ]
    for part in (model, tokenizer):
        part.save_pretrained(folder / "theirs")
copy_base(str(folder / "theirs"), folder / "ours")
(folder / "ids.json").write_text(json.dumps(ids))
print(
    f"{args.model}: {len(ids)} texts of {sum(map(len, ids)) / len(ids):.0f} tokens on average, {args.jobs} jobs at once"
)

baseline = None
for kind in ("trainer", "seedlens", "seedlens without oneDNN")[: 2 if args.device.type == "cuda" else 3]:
    start = time.perf_counter()
    commands = (
        [sys.executable, HERE / "training_job.py", kind, folder, folder / f"{kind}{i}", args.device, args.threads]
        for i in range(args.jobs)
    )
    jobs = [
        subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        for command in commands
    ]
    peak = max(int(job.communicate()[0].split()[-1]) for job in jobs)
    each = (time.perf_counter() - start) / args.jobs
    baseline, disk = baseline or each, (folder / f"{kind}0" / "model.safetensors").stat().st_size / 1e6
    speed = f"{each:7.1f} s a seed{3600 / each:7.0f} an hour{baseline / each:6.2f}x"
    print(f"{kind:24}{speed}{peak:7} MB peak{disk:6.0f} MB on disk")
