"""A study's monitor on its whole test set: accuracy, cost beside prediction, false alarms and delay."""

import argparse
from pathlib import Path

import numpy as np
from common import parse
from measure import seconds

from seedlens import Monitor, Study
from seedlens.complexity.estimator import StoredMonitor, drift_scores, size_classes
from seedlens.complexity.key_sets import find_key_sets
from seedlens.complexity.monitor_fitting import labelled_sample, monitor_table, signals_of
from seedlens.corpus.word_table import read_words
from seedlens.explain.masking import Masker
from seedlens.models.prediction import predict
from seedlens.models.store import load_seed
from seedlens.stats.drift import DriftAlarm

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("results", type=Path)
parser.add_argument("--streams", type=int, default=1000)
args = parse(parser)
layout = Study.open(args.results).layout
stored, test = StoredMonitor.load(layout.monitor), read_words(layout.words("test"))
classifier, texts = (
    load_seed(layout.base(stored.model), layout.weights(stored.model, stored.seed)),
    [t.text for t in test],
)
classifier.encoder.to(args.device)

monitor = Monitor.load(args.results, device=args.device)
pairs = [
    (
        seconds(lambda: monitor.observe(texts)),
        seconds(lambda: predict(classifier.encoder, [p.ids for p in classifier.tokenize(texts)])),
    )
    for _ in range(9)
]
print(f"The monitor adds {np.median([watched / plain for watched, plain in pairs]) - 1:.1%} to prediction")

masker = Masker(classifier)
sizes = size_classes(
    len(f.words) for f in find_key_sets(masker, masker.prepare(texts, [t.spans for t in test]), "search")
)
fitted_on = labelled_sample(classifier, [read_words(layout.words(s)) for s in ("validation", "train")], 400, "search")
print(monitor_table(stored.estimator, fitted_on, (found := signals_of(classifier, test), sizes)).to_string(index=False))

random, scores = np.random.default_rng(0), drift_scores(stored.estimator.probabilities(found))
usual = np.mean(sizes == 0)


def alarm_at(rate: float, quiet: int, share: float, shifted: int) -> float:
    """After `quiet` usual texts, one word decides `share` of the stream. Each stream has a reference of its own."""
    alarm = DriftAlarm(random.choice(scores, len(scores)), rate)
    weights = np.where(sizes == 0, share / usual, (1 - share) / (1 - usual))
    stream = [*random.choice(scores, quiet), *random.choice(scores, shifted, p=weights / weights.sum())]
    return next((i - quiet for i, score in enumerate(stream, 1) if alarm.add(score)), np.inf)


for rate in (0.01, 0.05):
    rung = np.isfinite([alarm_at(rate, 2000, usual, 0) for _ in range(args.streams)]).mean()
    print(f"At a stated rate of {rate}, {rung:.3f} of {args.streams} streams of 2,000 usual texts raise an alarm")
for share in (0.5, 0.75, 1):
    delays = np.sort([alarm_at(0.01, 500, share, 2000) for _ in range(args.streams // 5)])
    median, late = delays[len(delays) // 2], delays[len(delays) * 9 // 10]
    print(
        f"One-word share {usual:.0%} to {share:.0%} after 500 texts: caught in {median} texts, 9 times in 10 in {late}"
    )
