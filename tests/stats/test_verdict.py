"""Simulations of the verdict's intervals and tests. Run this file for the longer ones that docs/trust.md reports."""

import numpy as np
import pytest
from scipy import stats

from seedlens.explain.faithfulness import SHARES
from seedlens.stats.class_mean import class_mean
from seedlens.stats.verdict import recommended, standings

SEEDS = (4, 10, 100)
# Class sizes, and the deviation of a method's faithfulness between seeds.
CASES = {
    "even": ([50, 50], 0.03),
    "seeds differ": ([50, 50], 0.15),
    "few texts": ([10, 10], 0.0),
    "rare classes": ([60, 6, 3, 1], 0.03),
}


def labels_of(sizes):
    return np.repeat(np.arange(len(sizes)), sizes)


def noise(random, methods, sizes, seeds, between_seeds):
    """Leads over a random ranking with mean 0, skewed as real ones are: that ranking seldom hits the deciding word."""
    texts = sum(sizes)
    of_texts = 0.1 * (random.gamma(2, size=(methods, texts, 1)) - 2)
    of_seeds = between_seeds * random.normal(size=(methods, 1, seeds))
    random_ranking = 0.8 * ((random.random((texts, seeds)) < 0.1) - 0.1)
    # Each seed tries one share of a text's words, in turn, and a larger share costs more.
    turns = np.add.outer(np.concatenate(list(map(np.arange, sizes))), np.arange(seeds))
    of_shares = np.linspace(-0.1, 0.1, len(SHARES))[turns % len(SHARES)]
    return of_texts + of_seeds + of_shares + 0.05 * random.normal(size=(methods, texts, seeds)) - random_ranking


def coverage(seeds, sizes, between_seeds, studies):
    """How often the intervals of a method's lead, and of its difference from another, hold the truth."""
    random = np.random.default_rng(seeds)
    labels = labels_of(sizes)
    by_class = np.linspace(0.3, 0, len(sizes))
    truth = np.average(by_class, weights=np.minimum(sizes, 5))
    covered = []
    for _ in range(studies):
        first, second = noise(random, 2, sizes, seeds, between_seeds)
        first += by_class[labels, None]
        covered.append(
            [low <= truth <= high for _, low, high in (class_mean(first - less, labels) for less in (0, second))]
        )
    return np.mean(covered, axis=0)


def share_recommending(seeds, sizes, between_seeds, studies, leads):
    """How often each of the methods, whose true `leads` are given, is recommended."""
    random = np.random.default_rng(seeds)
    chosen = []
    for _ in range(studies):
        scores = noise(random, len(leads), sizes, seeds, between_seeds) + np.reshape(leads, (-1, 1, 1))
        chosen.append(recommended(standings(scores, labels_of(sizes)), np.ones(len(leads))))
    return np.array([chosen.count(method) for method in range(len(leads))]) / studies


@pytest.mark.parametrize("seeds", SEEDS)
@pytest.mark.parametrize("case", CASES)
def test_intervals_cover(seeds, case):
    assert coverage(seeds, *CASES[case], studies=300).min() >= 0.92


@pytest.mark.parametrize("seeds", SEEDS)
@pytest.mark.parametrize("case", ["even", "seeds differ"])
def test_five_useless_methods_get_none(seeds, case):
    # 5% of 150 studies exceeds 9% about once in a hundred. Without the correction, the rate would be 23%.
    assert share_recommending(seeds, *CASES[case], studies=150, leads=[0] * 5).sum() <= 0.09


@pytest.mark.parametrize("seeds", [1, *SEEDS])
def test_a_faithful_method_is_found_among_useless_ones(seeds):
    assert share_recommending(seeds, *CASES["even"], studies=30, leads=[0, 0, 0.25, 0, 0])[2] >= 0.9


def test_one_class_and_one_seed_give_students_interval():
    scores = np.random.default_rng(0).normal(size=(12, 1))
    _, *ends = class_mean(scores, np.zeros(12))
    assert ends == pytest.approx(list(stats.ttest_1samp(scores[:, 0], 0).confidence_interval()))
    assert np.isnan(class_mean(scores[:4], np.zeros(4)).low)


def test_each_class_counts_the_same_unless_it_has_under_five_texts():
    assert class_mean(labels_of([95, 5])[:, None], labels_of([95, 5])).value == pytest.approx(1 / 2)
    assert class_mean(labels_of([95, 1])[:, None], labels_of([95, 1])).value == pytest.approx(1 / 6)


def test_stability_decides_only_between_methods_that_are_as_faithful():
    scores = noise(np.random.default_rng(0), 4, [50, 50], 5, 0.0)
    scores += (np.array([0.5, 0.49, 0.2, 0]) - scores.mean(axis=(1, 2)))[:, None, None]
    found = standings(scores, labels_of([50, 50]))
    assert [standing.beats_random for standing in found] == [True, True, True, False]
    assert recommended(found, np.array([0.8, 0.9, 0.99, 1])) == 1
    assert recommended(found, np.array([0.9, 0.8, 0.99, 1])) == 0
    assert recommended(found, np.full(4, np.nan)) == 0


if __name__ == "__main__":
    for name, simulated in CASES.items():
        for count in SEEDS:
            lead, difference = coverage(count, *simulated, studies=2000)
            wrong = share_recommending(count, *simulated, studies=2000, leads=[0] * 5).sum()
            print(f"{name}, {count} seeds: coverage {lead:.1%} and {difference:.1%}; useless methods win {wrong:.1%}")
