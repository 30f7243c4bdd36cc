"""From a corpus to the agreement between seeds' maps: the workflow, beside one script that does the same."""

import argparse
import os
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import yaml
from running import run_study, timed
from texts import DEMO

from seedlens.models.linear import USES_ONEDNN
from seedlens.pipeline.shell import MEMORY_TUNING

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--corpus", type=Path, default=DEMO, help="with the columns `text` and `label`, of two classes")
parser.add_argument("--model", default="sentence-transformers/all-MiniLM-L6-v2", help="a BERT")
parser.add_argument("--texts", type=int, default=500)
parser.add_argument("--mixed", action="store_true", help="cut articles to lengths from a sentence to 400 words")
parser.add_argument("--seeds", type=int, default=4)
parser.add_argument("--epochs", type=int, default=2)
args = parser.parse_args()
scratch = tempfile.TemporaryDirectory()
folder = Path(scratch.name)

corpus = pd.read_csv(args.corpus).drop_duplicates("text").sample(args.texts, random_state=0)[["text", "label"]]
if args.mixed:
    lengths = np.random.default_rng(0).lognormal(np.log(70), 0.8, args.texts).clip(15, 400).astype(int)
    corpus["text"] = [" ".join(text.split()[:words]) for text, words in zip(corpus["text"], lengths, strict=True)]
corpus["split"] = np.resize(["train"] * 8 + ["validation", "test"], args.texts)
corpus.to_csv(folder / "corpus.csv", index=False)


def with_seedlens(name: str, onednn: bool) -> float:
    study = {
        "name": name,
        "corpus": {"path": "corpus.csv"},
        "models": {"m": args.model},
        "seeds": args.seeds,
        "training": {"epochs": args.epochs},
        "explain": {"methods": ["attnlrp"], "contrast": False},
    }
    (folder / f"{name}.yaml").write_text(yaml.safe_dump(study))
    table = f"results/{name}/tables/agreement.csv"
    took = run_study(Path(f"{name}.yaml"), folder, table, onednn=onednn).seconds
    r = pd.read_csv(folder / table).query("subset == 'all'")["pairwise_r"].item()
    print(f"{name}: {took:.0f} s, r = {r:.2f} over words", flush=True)
    return took


own = with_seedlens("seedlens", onednn=True)
plain = with_seedlens("without-onednn", onednn=False) if USES_ONEDNN else own
script = [str(Path(__file__).resolve().with_name("agreement_script.py")), args.model, str(args.seeds), str(args.epochs)]
baseline, said = timed(script, folder, os.environ | MEMORY_TUNING)
print(f"one script: {baseline:.0f} s,", *(line for line in said.splitlines() if line.startswith("r = ")), "over pieces")
print(f"{baseline / own:.2f}x ({baseline / plain:.2f}x without oneDNN)")
