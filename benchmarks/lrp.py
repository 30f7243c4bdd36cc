"""The cost of LRP, in batched forward passes of transformers' own model. Random weights."""

import argparse
from functools import partial

import torch
from common import SIZES, parse, random_model
from measure import peak_mb, seconds, without_onednn
from texts import random_ids

from seedlens.explain.tokens import TokenExplainer

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--size", choices=SIZES, default="base")
parser.add_argument("--lengths", nargs="+", default=["32", "128", "512", "mixed"], help="see random_ids")
parser.add_argument("--tokens", type=int, default=2048, help="in all, for each length")
parser.add_argument("--memory", type=int, nargs="+", help="instead, the peak memory after this many 512-token texts")
args = parse(parser)
theirs, ours = random_model(args.size, args.device)
explain = TokenExplainer(ours)


@torch.inference_mode()
def forward(texts: list[list[int]], batch_size: int) -> None:
    """Sorted by length, as a careful user would."""
    ordered = [torch.tensor(text, device=args.device) for text in sorted(texts, key=len)]
    for start in range(0, len(ordered), batch_size):
        ids = torch.nn.utils.rnn.pad_sequence(ordered[start : start + batch_size], batch_first=True)
        theirs(ids, attention_mask=ids > 0)


if args.memory:
    del theirs
    for count in args.memory:
        explain(random_ids("512", 512 * count), "lrp", 1)
        print(f"{args.size}, {count} texts of 512 tokens: peak {peak_mb():.0f} MB")
else:
    print(f"{args.size:8}texts  forward, ms/text  LRP, ms/text  s in all  passes  without oneDNN  peak MB")
    for work in (partial(forward, batch_size=4), partial(explain, method="lrp", start_layer=1)):
        work(random_ids("128", 512))  # libraries set themselves up on first use
    for lengths in args.lengths:
        texts = random_ids(lengths, args.tokens)
        baseline = min(seconds(partial(forward, texts, size)) for size in (4, 16, 64))
        work = partial(explain, texts, "lrp", 1)
        plain, lrp, each = seconds(without_onednn(work)), seconds(work), 1000 / len(texts)
        ratios = f"{lrp:10.1f}{lrp / baseline:8.2f}{plain / baseline:16.2f}{peak_mb():9.0f}"
        print(f"{lengths:8}{len(texts):5}{baseline * each:18.1f}{lrp * each:14.1f}{ratios}")
