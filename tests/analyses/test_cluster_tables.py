"""Planted ways of explaining, which the cluster tables must find."""

import math

import numpy as np
import pytest

from seedlens.analyses.clusters.tables import cluster_tables
from seedlens.explain.store import TextMaps

SEEDS = [10, 11, 12, 13, 14, 15, 16, 17]
ATTENDS_TO_VERBS = np.array([False, True, False, False, True, False, True, False])
# The seeds do not see the last word.
TAGS = np.array(["NOUN", "NOUN", "VERB", "VERB", "DET", "DET", "ADJ", "", "NOUN"], dtype=object)
# With two of eight words marked, these are the standard scores of a marked word and of any other.
HIGH = math.sqrt(3)
LOW = -1 / math.sqrt(3)


def planted_maps():
    maps = np.where(ATTENDS_TO_VERBS[:, None], TAGS == "VERB", TAGS == "NOUN").astype(float)
    maps[:, -1] = np.nan
    return maps


def tables_of(maps_of_texts, seeds=SEEDS):
    texts = [TextMaps(f"t{i}", np.zeros(len(seeds)), maps) for i, maps in enumerate(maps_of_texts)]
    return cluster_tables("m", "lrp", texts, seeds, {text.text_id: TAGS for text in texts})


def test_each_text_splits_into_the_planted_clusters():
    by_text = tables_of([planted_maps()] * 5)["text_clusters"]
    assert by_text["text_id"].tolist() == ["t0", "t1", "t2", "t3", "t4"]
    assert by_text[["maps", "clusters", "clustered"]].drop_duplicates().to_numpy().tolist() == [[8, 2, True]]
    assert by_text["separation"].tolist() == pytest.approx([1] * 5)


def test_seeds_are_placed_in_their_clusters_with_the_larger_first():
    by_seed = tables_of([planted_maps()] * 5)["clusters"]
    assert by_seed["seed"].tolist() == SEEDS
    assert by_seed["cluster"].tolist() == [1, 2, 1, 1, 2, 1, 2, 1]
    # The two maps have r = -1/3, so they lie sqrt(2 - 2r) apart, and all on one axis.
    assert np.ptp(by_seed["axis_1"]) == pytest.approx(math.sqrt(8 / 3))
    assert by_seed["axis_2"].tolist() == pytest.approx([0] * 8)
    assert by_seed["p"].max() < 0.01


def test_each_cluster_favours_its_planted_part_of_speech():
    by_tag = tables_of([planted_maps()] * 5)["cluster_tags"].set_index(["cluster", "tag"])
    # Adjectives occur five times, which is too few.
    assert by_tag["relevance"].to_dict() == pytest.approx(
        {(1, "DET"): LOW, (1, "NOUN"): HIGH, (1, "VERB"): LOW, (2, "DET"): LOW, (2, "NOUN"): LOW, (2, "VERB"): HIGH}
    )
    assert set(by_tag["occurrences"]) == {10}


def test_untagged_words_are_no_part_of_speech():
    assert set(tables_of([planted_maps()] * 10)["cluster_tags"]["tag"]) == {"ADJ", "DET", "NOUN", "VERB"}


def test_a_constant_map_is_left_out_of_its_text_and_keeps_its_seed_in_place():
    one_constant = planted_maps()
    one_constant[1, :-1] = 0.5
    tables = tables_of([one_constant, *[planted_maps()] * 20])
    assert tables["text_clusters"]["maps"].tolist() == [7, *[8] * 20]
    assert tables["clusters"]["cluster"].tolist() == [1, 2, 1, 1, 2, 1, 2, 1]


def test_one_way_of_explaining_plus_noise_is_one_cluster():
    noise = np.random.default_rng(0).normal(0, 0.3, (20, len(SEEDS), len(TAGS)))
    tables = tables_of((TAGS == "NOUN") + noise)
    assert tables["clusters"]["cluster"].tolist() == [1] * 8
    assert tables["text_clusters"]["clustered"].tolist() == [False] * 20


def test_five_seeds_are_too_few():
    tables = tables_of([planted_maps()[:5]], SEEDS[:5])
    assert [len(table) for table in tables.values()] == [0, 0, 0]
    assert list(tables["cluster_tags"]) == ["model", "method", "cluster", "tag", "occurrences", "relevance"]
