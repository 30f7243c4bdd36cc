"""Key sets of articles, beside the small steps that a search takes on short texts, and that 0.2.0 took on all."""

import argparse
import math
import time
from contextlib import ExitStack
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd
from common import parse

from seedlens import Study
from seedlens.complexity.found import Found
from seedlens.complexity.key_sets import find_key_sets
from seedlens.corpus.clean import Cleaning
from seedlens.corpus.words import word_spans
from seedlens.explain.masking import Masker
from seedlens.models.store import load_seed
from seedlens.settings.analyses import ComplexitySettings

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("results", type=Path, help="of a study, whose first seed is used")
parser.add_argument("corpus", type=Path, help="French articles, in the column `text`")
parser.add_argument("--texts", type=int, default=12)
args = parse(parser)
study = Study.open(args.results)
model = study.models[0]
classifier = load_seed(study.layout.base(model), study.layout.weights(model, study.seeds(model)[0]))
classifier.network.to(args.device)
masker = Masker(classifier)

articles = pd.read_csv(args.corpus)["text"].sample(frac=1, random_state=0)[: 10 * args.texts]
cleaned = list(map(Cleaning(replace_urls=False, replace_numbers=False), articles))
prepared = masker.prepare(cleaned, word_spans(cleaned, "fr"))
texts = [text for text in prepared if text.tokens == classifier.max_tokens][: args.texts]
print(f"{len(texts)} texts of {classifier.max_tokens} tokens")


def search(name: str) -> tuple[list[Found], float]:
    start = time.process_time()
    found = find_key_sets(masker, texts, "search", pruning_tokens=ComplexitySettings().pruning_tokens)
    took = (time.process_time() - start) / len(texts)
    print(f"{name}: {took:.1f} s and {np.mean([one.calls for one in found]):.0f} calls a text;", end=" ")
    print("sizes", *(f"{len(one.words) or '-'}{'' if one.minimal else '?'}" for one in found), flush=True)
    return found, took


with ExitStack() as small_steps:
    small_steps.enter_context(patch("seedlens.complexity.probe.LONG_TOKENS", math.inf))
    small_steps.enter_context(patch("seedlens.complexity.key_sets._LIKELY_KNOWN", math.inf))
    before, baseline = search("small steps")
after, own = search("seedlens")
sizes = np.array([(len(old.words), len(new.words)) for old, new in zip(before, after, strict=True)])
both = sizes[sizes.all(axis=1)]
print(
    f"{baseline / own:.2f}x; found in {np.count_nonzero(sizes, axis=0)}; mean size where both are {both.mean(axis=0)}"
)
