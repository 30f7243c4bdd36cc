"""The cost of LRP, in batched forward passes of transformers' own model. Base size, random weights."""

import argparse
from functools import partial

import numpy as np
import torch
from common import parse, seconds, without_onednn
from transformers import BertConfig, BertForSequenceClassification

from seedlens.encoder.architecture import Architecture
from seedlens.encoder.model import Encoder
from seedlens.encoder.names import from_transformers
from seedlens.explain.methods import TokenExplainer

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--lengths", type=int, nargs="+", default=[48, 128, 384])
parser.add_argument("--tokens", type=int, default=3072, help="in all, for each length")
args = parse(parser)

theirs = BertForSequenceClassification(BertConfig()).eval().to(args.device)
architecture = Architecture.from_config(theirs.config.to_dict(), "base")
ours = Encoder(architecture, classes=2)
ours.load_state_dict(from_transformers(architecture, theirs.state_dict()), assign=True)
explain = TokenExplainer(ours)


@torch.inference_mode()
def forward(ids: np.ndarray, batch_size: int) -> None:
    for batch in torch.tensor(ids, device=args.device).split(batch_size):
        theirs(batch)


print("tokens  forward, ms/text  LRP, ms/text  passes  passes without oneDNN")
for length in args.lengths:
    ids = np.random.default_rng(0).integers(1000, 30000, (args.tokens // length, length))
    baseline = min(seconds(partial(forward, ids, size), repeats=2) for size in (max(1, len(ids) // 4), len(ids)))
    work = partial(explain, ids.tolist(), "lrp", 1)
    lrp, plain = seconds(work, repeats=2), seconds(without_onednn(work))
    per_text = 1000 / len(ids)
    print(f"{length:6}{baseline * per_text:18.0f}{lrp * per_text:14.0f}{lrp / baseline:8.2f}{plain / baseline:23.2f}")
