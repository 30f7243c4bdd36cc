"""Tagging beside spaCy's own pipe, then features and maps for 1,000 French texts of article length."""

import argparse
import csv
import random
from pathlib import Path

import spacy
from common import parse, seconds

from seedlens.corpus.clean import Cleaning
from seedlens.corpus.word_table import Text
from seedlens.corpus.words import word_spans
from seedlens.downloads import Downloads
from seedlens.linguistic.catalogue import resolve
from seedlens.linguistic.feature import ENRICHED
from seedlens.linguistic.maps import attention_maps
from seedlens.linguistic.model import LinguisticModel
from seedlens.linguistic.tagger import pipeline, tag
from seedlens.linguistic.values import feature_values
from seedlens.settings import LinguisticSettings
from seedlens.stats.fitting import fit_regression

RESOURCES = Path(__file__).parents[1] / "resources"
parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--corpus", type=Path, help="by default, each text is 17 of the demo's put together")
args = parse(parser)

with (args.corpus or RESOURCES / "demo" / "articles.csv").open(encoding="utf-8", newline="") as file:
    raw = [row["text"] for row in csv.DictReader(file)]
raw = raw[:1000] if args.corpus else [" ".join(random.Random(i).sample(raw, 17)) for i in range(1000)]
cleaned = list(map(Cleaning(False, False), raw))
texts = [Text("", text, "", spans) for text, spans in zip(cleaned, word_spans(cleaned, "fr"), strict=True)]
catalogue = resolve(LinguisticSettings(), "fr", RESOURCES / "languages", Downloads(Path(), fetch=False))

pipeline(catalogue.tagging)
theirs, done = spacy.load(catalogue.tagging.tagger, exclude=["ner", "parser"]), []
baseline = seconds(lambda: sum(1 for _ in theirs.pipe(cleaned, batch_size=16)))
ours = seconds(lambda: done.append(tag(texts, catalogue.tagging)))
(tagged,) = done
print(f"{len(texts)} texts, {len(tagged.words)} words")
print(f"tagging: spaCy's pipe {baseline:.1f} s, seedlens {ours:.1f} s: {baseline / ours:.2f}x")

features = catalogue.of(ENRICHED)
regression = fit_regression(feature_values(features, tagged), (tagged.lengths % 2).astype(int))
model = LinguisticModel(["even", "odd"], {}, catalogue.tagging, features, regression)
print(f"{len(features)} features: {seconds(lambda: feature_values(features, tagged)):.2f} s")
print(f"features and maps: {seconds(lambda: attention_maps(model, tagged)):.2f} s")
