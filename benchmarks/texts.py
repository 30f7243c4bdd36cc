"""Texts to time things on."""

import argparse
import csv
from pathlib import Path

import numpy as np

DEMO = Path(__file__).resolve().parents[1] / "resources/demo/articles.csv"
_JOINED = {"short": [1], "mixed": [1, 1, 1, 2, 2, 3, 4, 6, 11], "long": [17]}


def add_arguments(parser: argparse.ArgumentParser, texts: int) -> None:
    """Offer the options that `sample_texts` reads. `texts` is how many to take by default."""
    parser.add_argument("--corpus", type=Path, default=DEMO, help="a CSV file with the column `text`")
    parser.add_argument("--lengths", choices=_JOINED, default="short", help="the others join several of its texts")
    parser.add_argument("--texts", type=int, default=texts)


def sample_texts(args: argparse.Namespace) -> list[str]:
    """Draw texts of the chosen lengths from the corpus. None is used again until all have been."""
    csv.field_size_limit(2**31 - 1)
    with args.corpus.open(encoding="utf-8", newline="") as file:
        texts = [row["text"] for row in csv.DictReader(file)]
    random = np.random.default_rng(0)
    sizes = random.choice(_JOINED[args.lengths], args.texts)
    order = np.resize(random.permutation(len(texts)), sizes.sum())
    return [" ".join(texts[i] for i in part) for part in np.split(order, sizes.cumsum()[:-1])]


def random_ids(lengths: str, tokens: int) -> list[list[int]]:
    """Texts of random token ids, about `tokens` in all.

    `lengths` is a number, `mixed` for sentences and paragraphs, or `articles`.
    """
    random = np.random.default_rng(0)
    texts = []
    while tokens > 0:
        if lengths.isdecimal():
            length = int(lengths)
        else:
            median = 48 if lengths == "mixed" else 600
            length = int(np.clip(random.lognormal(np.log(median), 0.7), 8, 512))
        texts.append(random.integers(1000, 30000, length).tolist())
        tokens -= length
    return texts
