from itertools import combinations, permutations

import numpy as np
import pytest
from scipy import stats

from seedlens.analyses.stability.tables import stability_tables
from seedlens.explain.store import TextMaps
from seedlens.stats.agreement import pair_mean, top_overlap, words_holding
from seedlens.stats.jackknife import pair_means_without_each
from seedlens.stats.split_half import random_halves, split_half_r
from seedlens.stats.stability import mean_pairwise_r, measure


def noisy_maps(models, words=20, seed=0):
    random = np.random.default_rng(seed)
    return random.random(words) + random.random((models, words))


@pytest.mark.parametrize("models", [2, 3, 8, 11])
def test_split_half_r_is_the_correlation_of_concatenated_maps(models):
    maps, halves = noisy_maps(models), random_halves(models, 50)
    assert all(len({*a, *b}) == models // 2 * 2 for a, b in zip(*halves, strict=True))
    expected = [stats.pearsonr(maps[a].ravel(), maps[b].ravel())[0] for a, b in zip(*halves, strict=True)]
    np.testing.assert_allclose(split_half_r(maps, 50), expected)


@pytest.mark.parametrize("seed", range(5))
def test_measures_equal_scipys(seed):
    raw = noisy_maps(6, seed=seed).round(1)  # with ties
    maps = raw / raw.max(axis=1, keepdims=True)
    pairs = list(combinations(maps, 2))
    found = measure(raw * np.arange(1, 7)[:, None] * 1e-6, 100, 5).stability
    assert found.pairwise_r == pytest.approx(np.mean([stats.pearsonr(*pair)[0] for pair in pairs]))
    assert found.spearman_r == pytest.approx(np.mean([stats.spearmanr(*pair)[0] for pair in pairs]))
    assert found.uniform_p == pytest.approx(stats.friedmanchisquare(*maps.T).pvalue)
    signal = np.mean([np.cov(*pair, ddof=0)[0, 1] for pair in pairs])
    assert found.snr == pytest.approx(signal / maps.var(axis=0, ddof=1).mean())


def test_top_overlap_is_the_mean_over_all_ways_to_break_ties():
    maps = np.array([[3, 1, 1, 1, 0], [0, 2, 2, 0, 2.0]])
    tops = [[set(sorted(order, key=lambda i: -row[i])[:2]) for order in permutations(range(5))] for row in maps]
    assert top_overlap(maps, 2) == pytest.approx(np.mean([len(a & b) / 2 for a in tops[0] for b in tops[1]]))


def test_minimality():
    assert words_holding(np.array([[0.1, 0.5, -0.3, 0.1], [1, 1, 1, 1], [0, 0, 2, 0]])).tolist() == [2, 4, 1]


def test_constant_maps_are_counted_and_unseen_words_left_out():
    maps = noisy_maps(4)
    untidy = np.vstack([maps, np.zeros(20), np.full(20, 0.3), np.full(20, np.nan)])
    untidy = np.hstack([untidy, np.full((7, 3), np.nan)])
    assert measure(untidy, 100, 5).stability == pytest.approx(measure(maps, 100, 5).stability._replace(constant_maps=2))
    alone = measure(untidy[3:], 100, 5).stability
    assert alone.maps == 1 and np.isnan(alone.pairwise_r)


def test_identical_maps():
    found = measure(np.tile(noisy_maps(1), (5, 1)), 100, 5).stability
    assert (found.split_half_r, found.pairwise_r, found.top_overlap, found.snr) == pytest.approx((1, 1, 1, np.inf))


def test_leaving_each_model_out():
    by_pair = np.corrcoef(noisy_maps(6))
    expected = [pair_mean(np.delete(np.delete(by_pair, i, 0), i, 1)) for i in range(6)]
    np.testing.assert_allclose(pair_means_without_each(by_pair), expected)


@pytest.mark.parametrize("models", [4, 10, 40])
def test_intervals_cover_the_value_of_the_whole_population(models):
    population = noisy_maps(2000, words=40)
    truth = measure(population, 100, 5).stability
    random = np.random.default_rng(1)
    draws = [measure(random.choice(population, models, replace=False), 100, 5).stability for _ in range(300)]
    assert 0.91 < np.mean([d.split_half_low < truth.split_half_r < d.split_half_high for d in draws]) < 0.99
    assert 0.91 < np.mean([d.pairwise_low < truth.pairwise_r < d.pairwise_high for d in draws]) < 0.99
    assert np.isnan(measure(population[:3], 100, 5).stability.pairwise_low)


def test_the_corpus_interval_allows_for_what_a_seed_does_to_every_text():
    random = np.random.default_rng(0)

    def study(models, texts):
        noise = random.uniform(0.3, 2, (models, 1))
        maps = random.normal(size=(texts, 1, 30)) + noise * random.normal(size=(texts, models, 30))
        return mean_pairwise_r([measure(of_text, 100, 5) for of_text in maps])

    estimates, lows, highs = np.transpose([study(8, 10) for _ in range(150)])
    assert 0.9 < np.mean((lows < estimates.mean()) & (estimates.mean() < highs)) < 1


def test_each_subset_is_measured_on_its_own_concordant_texts():
    texts = [TextMaps(name, np.array(list(name)), noisy_maps(3)) for name in ("aaa", "bba", "abb")]
    subsets = [("all", np.arange(3)), ("best", np.arange(2)), ("equivalent", np.arange(1))]
    tables = stability_tables("m", "lrp", texts, subsets, 100, 5)
    assert tables["stability"][["subset", "text_id"]].to_numpy().tolist() == [
        ["all", "aaa"],
        ["best", "aaa"],
        ["best", "bba"],
    ]
    assert tables["agreement"][["texts", "concordant_texts"]].to_numpy().tolist() == [[3, 1], [3, 2]]
