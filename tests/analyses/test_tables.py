"""Each analysis's tables, from a few results whose answers can be worked out by hand."""

import math
import re

import numpy as np
import pandas as pd
import pytest

from seedlens.analyses.accuracy.tables import equivalent_on_validation, prediction_tables
from seedlens.analyses.complexity.tables import complexity_tables
from seedlens.analyses.concordant import EquivalentMaps, by_every_method, equivalent_maps
from seedlens.analyses.corpus.tables import summary_tables
from seedlens.analyses.linguistic.tables import accuracy_tables
from seedlens.analyses.methods.scores import SeedScores, TextScores, read_scores, write_scores
from seedlens.analyses.methods.tables import faithfulness_table, method_agreement, plausibility_table
from seedlens.analyses.per_text.tables import per_text_tables
from seedlens.analyses.randomness.tables import groups_by_source, randomness_table
from seedlens.analyses.stability.examples import choose_examples, read_examples, write_examples
from seedlens.analyses.stability.tables import correlation_tables, rounding_table
from seedlens.analyses.timing.tables import Stage, TextCounts, timing_table, transformer_stages
from seedlens.analyses.tradeoff.differences import differences_table, resampled_scores
from seedlens.analyses.tradeoff.tables import tradeoff_table
from seedlens.complexity.found import Found
from seedlens.complexity.store import read_key_sets, write_key_sets
from seedlens.corpus.word_table import Text
from seedlens.explain.store import TextMaps, write_explanations
from seedlens.settings.analyses import StabilitySettings
from seedlens.storage.files import Effort, File, Files
from seedlens.storage.layout import Layout
from seedlens.storage.predictions import Predicted, write_predictions
from seedlens.storage.tables import write_table

RISING = [1, 2, 3, 4]
FALLING = [4, 3, 2, 1]


@pytest.fixture
def layout(tmp_path):
    return Layout(tmp_path)


def predictions(path, wrong, validation_wrong=0, details=None):
    """A hundred texts in each split, half of each class, of which the first `wrong` are misclassified."""
    truth = np.arange(100) % 2
    text_ids = [f"t{i}" for i in range(100)]
    labels = ["ab"[label] for label in truth]
    splits = {
        split: Predicted(text_ids, labels, np.eye(2)[truth ^ (np.arange(100) < errors)])
        for split, errors in {"test": wrong, "validation": validation_wrong}.items()
    }
    path.parent.mkdir(parents=True, exist_ok=True)
    write_predictions(path, ["a", "b"], splits, details, truncated=np.arange(200) < 25)
    return path


def explanations(path, maps, labels=None, probabilities=None):
    """One seed's maps of the texts t0, t1 and so on."""
    relevances = np.array(maps, float)
    rows = zip(relevances, labels or "a" * len(maps), probabilities or [1.0] * len(maps), strict=True)
    path.parent.mkdir(parents=True, exist_ok=True)
    write_explanations(path, [f"t{i}" for i in range(len(maps))], list(rows))
    return path


def text(text_id, content, label="a"):
    return Text(text_id, content, label, np.array([word.span() for word in re.finditer(r"\S+", content)], np.int32))


def equivalent(*seeds):
    return pd.DataFrame({"model": "m", "subset": "equivalent", "size": len(seeds), "seed": seeds})


def test_a_dropped_text_is_shown_by_its_start():
    dropped = {"file": "c.csv", "line": 3, "reason": "duplicate", "label": "a", "text": "x" * 300}
    tables = summary_tables({"counts": [{"split": "train", "label": "a", "texts": 2}], "dropped": [dropped]})
    assert tables["corpus"].to_numpy().tolist() == [["train", "a", 2]]
    assert tables["dropped"].to_dict("records") == [dropped | {"text": "x" * 200}]


def test_the_papers_rule_leaves_out_seeds_that_lag_or_did_not_learn_on_the_test_set(layout):
    wrong = {3: 4, 5: 6, 7: 30, 9: 50}
    files = {seed: predictions(layout.predictions("m", seed), wrong[seed]) for seed in wrong}
    tables = prediction_tables("m", files, "paper")
    test = tables["accuracy"].query("split == 'test'")
    assert test["accuracy"].tolist() == [0.96, 0.94, 0.7, 0.5]
    assert test["macro_f1"].tolist() == pytest.approx([0.96, 0.94, 0.7, 0.5])
    assert test["learned"].tolist() == [True, True, True, False]
    assert set(test["truncated_share"]) == {0.25}
    assert tables["subsets"].query("subset == 'equivalent'")["seed"].tolist() == [3, 5]
    assert tables["equivalence"].query("subset == 'equivalent'")["concordant_share"].item() == 0.98


def test_by_default_validation_alone_chooses_and_the_papers_other_rows_stay(layout):
    wrong = {3: (50, 4), 5: (6, 6), 6: (30, 5), 7: (4, 30), 9: (0, 50)}
    files = {seed: predictions(layout.predictions("m", seed), *wrong[seed]) for seed in wrong}
    tables = prediction_tables("m", files)
    assert tables["subsets"].query("subset == 'equivalent'")["seed"].tolist() == [3, 5, 6]
    assert tables["accuracy"].query("not learned")["seed"].tolist() == [9, 9]
    assert tables["seed_tests"].query("is_median")["seed"].tolist() == [6]
    pd.testing.assert_frame_equal(
        tables["equivalence"][:-1], prediction_tables("m", files, "paper")["equivalence"][:-1]
    )


def test_equivalence_on_validation_does_not_look_at_the_test_set(layout):
    files = {
        0: predictions(layout.predictions("m", 0), wrong=0, validation_wrong=50),
        1: predictions(layout.predictions("m", 1), wrong=50, validation_wrong=4),
        2: predictions(layout.predictions("m", 2), wrong=0, validation_wrong=6),
    }
    assert equivalent_on_validation(files) == equivalent_on_validation(files, "paper") == [1, 2]


def test_only_equivalent_seeds_and_their_concordant_texts_are_compared(layout):
    labels = {0: "aa", 1: "bb", 2: "ab"}
    paths = [
        explanations(layout.explanations("m", method, seed), [[seed, offset]] * 2, labels[seed])
        for seed in labels
        for offset, method in enumerate(["lrp", "rollout"])
    ]
    write_table(layout.root / "subsets.csv", equivalent(0, 2))
    by_method = equivalent_maps(layout.files(paths), layout.root / "subsets.csv")
    assert [(maps.method, maps.seeds) for maps in by_method] == [("lrp", [0, 2]), ("rollout", [0, 2])]
    assert [found.text_id for found in by_method[0].concordant()] == ["t0"]
    (found,) = by_every_method(by_method)
    assert found.maps.tolist() == [[[0, 0], [2, 0]], [[0, 1], [2, 1]]]


def test_subsets_name_seeds_and_rounding_is_between_two_precisions(layout):
    maps = {5: RISING, 7: FALLING, 9: RISING}
    files = layout.files([explanations(layout.explanations("m", "lrp", seed), [maps[seed]]) for seed in maps])
    exact = explanations(layout.exact_explanations("m", "lrp"), [[1, 2, 4, 3]])
    tables = correlation_tables(files, equivalent(7, 9), StabilitySettings(splits=100))
    assert tables["agreement"]["pairwise_r"].item() == pytest.approx(-1)
    assert rounding_table(exact, files.one(seed=5))["r"].item() == pytest.approx(0.8)


def test_examples_are_rightly_classified_near_fifty_words_and_of_two_classes(tmp_path):
    texts = [
        text("wrong", "w " * 50, "b"),
        text("short", "w " * 10, "a"),
        text("other class", "w " * 5, "b"),
        text("constant", "w " * 50, "a"),
        text("typical", "w " * 48, "a"),
    ]
    explained = []
    for each, prediction in zip(texts, "aabaa", strict=True):
        maps = np.tile(np.arange(len(each.spans)) * (each.text_id != "constant"), (2, 1)).astype(float)
        explained.append(TextMaps(each.text_id, np.array([prediction] * 2), maps))
    write_examples(tmp_path / "e.json", choose_examples(explained, {each.text_id: each for each in texts}, [3, 4]))
    typical, other = read_examples(tmp_path / "e.json")
    assert [typical.text.text_id, other.text.text_id] == ["typical", "other class"]
    assert other.text.words == ["w"] * 5
    assert other.maps.tolist() == [[0, 0.25, 0.5, 0.75, 1]] * 2


def test_key_sets_are_summed_up_over_the_equivalent_seeds(tmp_path):
    def found(*words):
        after = "b" if words else None
        return Found(list(words), "a", after, len(words) or None, minimal=True, masked_label="b", seen=4, calls=9)

    by_seed = {0: [found(1), found(0, 1)], 1: [found(1), found()], 2: [found(0, 1, 2, 3)] * 2}
    files = {seed: tmp_path / f"{seed}.parquet" for seed in by_seed}
    for seed, key_sets in by_seed.items():
        write_key_sets(files[seed], ["t0", "t1"], key_sets)
    texts = {"t0": text("t0", "a Vile plan indeed"), "t1": text("t1", "so very odd here")}
    tables = complexity_tables("m", read_key_sets(files), [0, 1], texts)

    assert tables["complexity"]["key_set_size"].fillna(0).tolist() == [1, 2, 1, 0, 4, 4]
    shares = tables["complexity_shares"].set_index("words")
    assert shares["share"].to_dict() == {"1": 0.5, "2": 0.25, "3": 0, "more": 0, "none": 0.25}
    assert shares.loc["2", ["lowest", "highest"]].tolist() == [0, 0.5]
    masking = tables["masking"].set_index(["masked", "label_after"])["share"].to_dict()
    assert masking == {("key set", "a"): 0.25, ("key set", "b"): 0.75, ("every word", "b"): 1}
    key_words = tables["key_words"][["word", "decisions", "seeds", "before", "after"]]
    assert key_words.to_numpy().tolist() == [["vile", 2, 2, "a ", " plan indeed"]]
    agreement = tables["complexity_agreement"][
        ["censored_texts", "same_size_share", "compared_texts", "overlap", "overlap_chance"]
    ]
    assert agreement.to_numpy().tolist() == [[1, 1, 1, 1, 0.25]]


def test_methods_are_correlated_seed_by_seed():
    maps = np.array([[RISING, FALLING], [RISING, FALLING], [FALLING, RISING]], float)
    table = method_agreement(["a", "b", "c"], [TextMaps("t", np.zeros(6), maps)])
    assert table.set_index(["method", "other_method"])["r"].to_dict() == pytest.approx(
        {("a", "b"): 1, ("a", "c"): -1, ("b", "c"): -1}
    )


def test_faithfulness_is_set_against_a_random_map_and_a_single_one(tmp_path):
    by_map = [[0.1], [0.4], [0.6]]  # random, single and consensus
    files = [tmp_path / "0.parquet", tmp_path / "1.parquet"]
    scores = np.tile(by_map, (1, 1, 2))
    write_scores(files[0], SeedScores(7, ["lrp"], ["deletion"], [TextScores("t", "a", scores)]))
    write_scores(files[1], SeedScores(None, ["lrp"], [], []))
    table = faithfulness_table(read_scores(files)).query("measure == 'sufficiency'")
    assert table["seeds"].tolist() == [1, 1, 1]
    assert table["value"].tolist() == pytest.approx([0.1, 0.4, 0.6])
    assert table["over_random"].tolist() == pytest.approx([math.nan, 0.3, 0.5], nan_ok=True)
    assert table["over_single"].tolist() == pytest.approx([math.nan, math.nan, 0.2], nan_ok=True)


def test_plausibility_needs_marked_and_unmarked_words_and_is_exact_for_float32_maps():
    marks = {"some": np.array([False, True, False, False]), "none": np.zeros(4, bool), "all": np.ones(4, bool)}
    texts = [TextMaps(text_id, np.zeros(1), np.array([[RISING]], np.float32)) for text_id in marks]
    table = plausibility_table(["lrp"], texts, marks).query("method == 'lrp' and kind == 'single'")
    assert table["texts"].tolist() == [1, 1]
    assert table.set_index("measure")["value"].to_dict() == {"average_precision": 1 / 3, "overlap": 0}


def test_each_trait_is_ranked_against_stability(layout):
    text_ids = [f"t{i}" for i in range(5)]
    file = explanations(layout.explanations("m", "lrp", 0), [RISING] * 5, probabilities=[0.9, 0.8, 0.7, 0.6, 0.5])
    stability = pd.DataFrame(
        {"model": "m", "method": "lrp", "text_id": text_ids, "pairwise_r": np.arange(5) / 5, "words": range(5, 10)}
    )
    key_sets = pd.DataFrame({"model": "m", "seed": [0, 1], "text_id": "t1", "key_set_size": [2, 8]})
    tables = per_text_tables(EquivalentMaps("m", "lrp", [0], [file]), stability, key_sets)
    assert tables["per_text"].dropna()[["text_id", "confidence", "key_set_size"]].to_numpy().tolist() == [
        ["t1", 0.8, 2]
    ]
    assert tables["trends"].set_index("trait")["spearman_r"].to_dict() == pytest.approx(
        {"words": 1, "confidence": -1, "key_set_size": math.nan}, nan_ok=True
    )


def test_each_stream_is_compared_with_the_held_seed(layout):
    usual = [
        explanations(layout.explanations("m", "lrp", 0), [RISING, RISING]),
        explanations(layout.explanations("m", "lrp", 1), [[1, 2, 4, 3], RISING], labels="ab"),
    ]
    varied = [
        explanations(layout.varied_explanations("m", "head", "lrp", 1), [FALLING, FALLING]),
        explanations(layout.varied_explanations("m", "order", "lrp", 1), [RISING, RISING]),
    ]
    groups = groups_by_source(layout.files(usual), layout.files(varied), ["head", "order"])
    table = randomness_table("m", "lrp", groups, {"t0": "a", "t1": "a"}, pd.Series([1, 0.9, math.nan]))
    table = table.set_index("source")
    assert table["pairwise_r"].to_dict() == pytest.approx({"head": -1, "order": 1, "all": 0.8, "rounding": 0.95})
    assert table.loc["all", ["texts", "lowest_accuracy"]].tolist() == [1, 0.5]


def test_accuracy_changes_are_from_the_first_model_with_maps_to_compare(layout):
    wrong = {"unstable": 40, "first": 10, "second": 4}
    files = {model: [predictions(layout.predictions(model, seed), wrong[model]) for seed in (0, 1)] for model in wrong}
    agreement = pd.DataFrame(
        {"model": list(wrong), "compared_texts": [0, 5, 5], "pairwise_r": 0.5, "pairwise_low": 0, "pairwise_high": 1}
    )
    curves = pd.DataFrame(
        {"model": "second", "group": [1, 2, 3], "measured_r": 0.9, "predicted_r": 0.7, "low": 0.6, "high": 0.9}
    )
    linguistic = pd.DataFrame([{"model": "LING-LR", "accuracy": 0.8, "low": 0.7, "high": 0.9}])
    table = tradeoff_table(resampled_scores(files)["accuracy"], agreement, curves, linguistic)
    assert table[["model", "kind", "seeds"]].to_numpy().tolist() == [
        ["first", "single", 1],
        ["second", "single", 1],
        ["second", "consensus", 3],
        ["LING-LR", "linguistic", 1],
    ]
    assert table["accuracy_change"].tolist() == pytest.approx([math.nan, 0.06, 0.06, math.nan], nan_ok=True)
    assert table.loc[2, ["r", "r_low", "r_high"]].tolist() == pytest.approx([0.9, 0.8, 1])


def test_every_two_models_are_compared_and_a_seed_that_failed_counts(layout):
    wrong = {"usual": [10] * 4, "brittle": [10, 10, 10, 50], "lone": [4]}
    files = {
        model: [predictions(layout.predictions(model, seed), errors, errors) for seed, errors in enumerate(of_model)]
        for model, of_model in wrong.items()
    }
    table = differences_table(resampled_scores(files))
    assert table["metric"].tolist() == ["accuracy"] * 3 + ["macro_f1"] * 3
    accuracy = table[:3].set_index(["model", "other_model"])
    expected = {("brittle", "usual"): -0.1, ("lone", "usual"): 0.06, ("lone", "brittle"): 0.16}
    assert accuracy["difference"].to_dict() == pytest.approx(expected)
    assert accuracy["corrected_p"].tolist() == pytest.approx([accuracy["p"].iloc[0], math.nan, math.nan], nan_ok=True)
    assert differences_table(resampled_scores({"usual": files["usual"]})).columns.equals(table.columns)


def test_linguistic_models_close_part_of_the_gap_to_the_transformers(layout):
    wrong = {"LING-LR": 30, "LING-LR-E": 25, "LING-LR-A": 15, "random": 20}
    files = {name: predictions(layout.linguistic_predictions(name), wrong[name], 0, {"features": 7}) for name in wrong}
    transformers = [predictions(layout.predictions("m", seed), errors) for seed, errors in enumerate([8, 12])]
    tables = accuracy_tables(files, transformers)
    linguistic = tables["linguistic"].query("split == 'test'")
    assert linguistic["gap_closed"].tolist() == pytest.approx([math.nan, 0.25, 0.75], nan_ok=True)
    comparison = tables["comparison"].query("split == 'test'").set_index("model")
    assert comparison["accuracy"].to_dict() == pytest.approx({"random": 0.8, "transformers": 0.9})
    # LING-LR-A is right on five more texts, and wrong on no more.
    assert comparison.loc["random", "against_a_p"] == pytest.approx(2 / 2**5)


def test_timing_passes_over_jobs_of_unknown_effort(tmp_path):
    efforts = [Effort(1, 300), None, Effort(2, 500), Effort(9, 400)]
    results = Files([File(tmp_path, {}, effort) for effort in efforts])
    table = timing_table([Stage("m", "train", 500, results), Stage("m", "predict", 10, Files([File(tmp_path, {})]))])
    assert table.iloc[0].to_dict() == {
        "model": "m",
        "stage": "train",
        "jobs": 3,
        "texts": 500,
        "median_seconds": 2,
        "seconds_per_1000_texts": 4,
        "total_seconds": 12,
        "peak_memory_mb": 500,
    }
    assert table.loc[1, "jobs"] == 0
    assert math.isnan(table.loc[1, "median_seconds"])


def test_a_model_has_only_the_stages_that_it_went_through(layout):
    models = ["trained", "averaged"]
    stages = transformer_stages(
        weights=layout.files([layout.weights("trained", 0)]),
        predictions=layout.files([layout.predictions(model, 0) for model in models]),
        explanations=layout.files([layout.explanations(model, "lrp", 0) for model in models]),
        key_sets=Files([]),
        mined=layout.files([layout.mined_explanations("trained", "lrp", 0)]),
        epochs={"trained": 3},
        texts=TextCounts(train=100, test=20, evaluated=40, explained=10, mined=50, key_sets=0),
    )
    assert [(stage.model, stage.name, stage.texts, len(stage.results)) for stage in stages] == [
        ("trained", "train", 300, 1),
        ("trained", "predict", 40, 1),
        ("trained", "explain lrp", 10, 1),
        ("trained", "mine lrp", 50, 1),
        ("averaged", "predict", 40, 1),
        ("averaged", "explain lrp", 10, 1),
    ]
