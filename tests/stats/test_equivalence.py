from itertools import combinations

import numpy as np
import pytest
from scipy import optimize, stats
from sklearn.metrics import balanced_accuracy_score

from seedlens.stats.accuracy import balanced_accuracy, has_learned
from seedlens.stats.equivalence import closest, largest_equivalent, spread, subsets
from seedlens.stats.paired import holm, paired_tests, tost_margin


def passes(correct, texts=100):
    high, low = max(correct) / texts, min(correct) / texts
    return high == low or (high - low) / np.sqrt((high + low) / 2 * (1 - (high + low) / 2) / texts) < 1.96


@pytest.mark.parametrize("seed", range(25))
def test_sets_equal_those_found_by_trying_all(seed):
    correct = np.random.default_rng(seed).integers(80, 101, 8)
    sets = [chosen for size in range(1, 9) for chosen in combinations(sorted(correct), size)]
    largest = max(filter(passes, sets), key=lambda chosen: (len(chosen), sum(chosen)))
    assert sorted(correct[largest_equivalent(correct / 100, 100)]) == list(largest)
    narrowest = min((chosen[-1] - chosen[0], chosen[0]) for chosen in sets if len(chosen) == 4)
    found = correct[closest(correct / 100, 4)]
    assert (len(found), np.ptp(found), found.min()) == (4, *narrowest)


def test_seeds_that_did_not_learn_are_in_no_subset_but_all():
    accuracies = np.array([0.6, 0.9, 0.6, 0.6, 0.91, 0.6, 0.62, 0.92])
    found = subsets(accuracies, 200, has_learned(accuracies, 200, 0.6))
    assert [(name, members.tolist()) for name, members in found] == [
        ("all", list(range(8))),
        ("closest", [1, 4]),
        ("best", [4, 7]),
        ("equivalent", [1, 4, 7]),
    ]
    assert subsets(accuracies, 200, np.zeros(8, bool))[-1][1].size == 0


def test_perfect_models_are_equivalent():
    assert spread(np.ones(3), 50) == (1, 1, 0, 0, 0.5)


def test_learning_is_scipys_binomial_test():
    expected = [stats.binomtest(k, 57, 0.7, alternative="greater").pvalue < 0.05 for k in range(58)]
    assert has_learned(np.arange(58) / 57, 57, 0.7).tolist() == expected


def test_balanced_accuracy_is_scikit_learns():
    truth, predicted = np.random.default_rng(0).choice(["a", "b", "c"], (2, 90), p=[0.7, 0.2, 0.1])
    assert balanced_accuracy(truth, predicted) == pytest.approx(balanced_accuracy_score(truth, predicted))


def test_holm_on_a_worked_case():
    assert holm(np.array([0.04, 0.01, 0.03, 0.005, 0.9])) == pytest.approx([0.09, 0.04, 0.09, 0.025, 0.9])


def test_paired_tests_pair_by_pair():
    correct = np.random.default_rng(0).random((5, 300)) < np.array([[0.9], [0.9], [0.88], [0.8], [0.7]])
    counts = np.array([(np.sum(a & ~b), np.sum(b & ~a)) for a, b in combinations(correct, 2)])
    p = holm(np.array([stats.binomtest(b, b + c).pvalue for b, c in counts]))
    assert 0 < np.sum(p < 0.05) < 10
    assert paired_tests(correct) == pytest.approx((np.sum(p < 0.05), p.min(), tost_margin(*counts.T, 300).max()))
    assert paired_tests(correct[[0, 0]])[:2] == (0, 1)


@pytest.mark.parametrize(("more", "fewer", "texts"), [(12, 5, 200), (3, 3, 50), (7, 0, 80), (0, 0, 60)])
def test_at_the_margin_the_score_test_just_rejects(more, fewer, texts):
    margin = float(tost_margin(np.array(fewer), np.array(more), texts))

    def surprise(share):
        chances = [share + margin, share, 1 - 2 * share - margin]
        return -stats.multinomial.logpmf([more, fewer, texts - more - fewer], texts, chances)

    share = optimize.minimize_scalar(surprise, bounds=(0, (1 - margin) / 2), options={"xatol": 1e-11}).x
    z = (more - fewer - texts * margin) / np.sqrt(texts * (2 * share + margin * (1 - margin)))
    assert stats.norm.cdf(z) == pytest.approx(0.05, abs=1e-5)
