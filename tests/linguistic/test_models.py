import random

import numpy as np
import pandas as pd
import pytest
from linguistic_support import catalogue_for, tagged
from scipy import stats
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from support import ROOT

from seedlens import LinguisticExplainer
from seedlens.analyses.linguistic.tables import map_agreement
from seedlens.corpus.word_table import Text
from seedlens.corpus.words import word_spans
from seedlens.explain.store import TextMaps
from seedlens.linguistic.controls import chi_squared_lists, random_lists
from seedlens.linguistic.enrichment import enrich
from seedlens.linguistic.feature import BASIC, ENRICHED, Feature, Tagging
from seedlens.linguistic.maps import attention_maps
from seedlens.linguistic.mining import distinctive_words, top_words, word_relevance
from seedlens.linguistic.model import LinguisticModel
from seedlens.linguistic.values import feature_values
from seedlens.stats.comparison import gain, gap_closed, wilson_interval
from seedlens.stats.fitting import fit_regression, select_features
from seedlens.stats.regression import Regression

NO_TAGGER = Tagging("fr", None, None)
CLEANING = {"replace_urls": False, "replace_numbers": False}


def fitted(features, texts):
    labels = sorted(set(texts.labels))
    regression = fit_regression(feature_values(features, texts), pd.Index(labels).get_indexer(texts.labels))
    return labels, regression


def test_both_maps_on_a_worked_case():
    features = [
        Feature("first person", words=["je", "moi"]),
        Feature("short", pattern=".{1,2}"),
        Feature("marks", pattern="!"),
        Feature("length", measure="word_length"),
    ]
    weights, mean = np.array([2, 0.6, -1, 0.5]), np.array([0.2, 0.8, 0, 2])
    regression = Regression(
        mean, np.array([0.1, 0.4, 0.2, 1]), np.array([-weights, weights]), np.array([-0.25, 0.25]), 1
    )
    model = LinguisticModel(["news", "opinion"], CLEANING, NO_TAGGER, features, regression)
    text = tagged(["moi je le pense !"], NO_TAGGER)
    # The values are 2/5, 3/5, 1/5 and 3, so z is 2, -0.5, 1 and 1, and the contributions are 4, -0.3, -1 and 0.5.
    (paper,) = attention_maps(model, text, "linguistic-paper")
    assert paper.relevance == pytest.approx([2 / 2, 2 / 2 + 0.6 / 3, 0.6 / 3, 0, 0.6 / 3])
    (default,) = attention_maps(model, text)
    assert default.relevance == pytest.approx([2, 2, 0, 0, 0])
    assert default.listed == pytest.approx({"short": -0.3, "marks": -1, "length": 0.5})
    assert (default.label, default.logit) == ("opinion", pytest.approx(3.45))
    assert default.probability == pytest.approx(1 / (1 + np.exp(-3.45)))


@pytest.mark.parametrize("classes", [2, 3])
def test_a_stored_model_is_scikit_learns_and_its_maps_add_up_to_its_logits(classes, tmp_path):
    demo = pd.read_csv(ROOT / "resources" / "demo" / "articles.csv")[:200]
    demo.loc[demo["text"].str.contains("«") & (classes == 3), "label"] = "quote"
    catalogue = catalogue_for("fr")
    features, texts = catalogue.of(ENRICHED), tagged(demo["text"].tolist(), catalogue.tagging, demo["label"].tolist())
    for run in ("first", "second"):
        labels, regression = fitted(features, texts)
        LinguisticModel(labels, CLEANING, catalogue.tagging, features, regression).save(tmp_path / run)
    assert (tmp_path / "first").read_bytes() == (tmp_path / "second").read_bytes()

    values = feature_values(features, texts)
    expected = make_pipeline(StandardScaler(), LogisticRegression(alpha=1 / regression.c, tol=1e-10, max_iter=5000))
    expected.fit(values, demo["label"])
    found = LinguisticExplainer.load(tmp_path / "first").explain(demo["text"])
    assert [one.label for one in found] == expected.predict(values).tolist()
    np.testing.assert_allclose(
        [one.probability for one in found], expected.predict_proba(values).max(axis=1), atol=1e-5
    )
    logits = expected.decision_function(values)
    sums = [one.relevance.sum() + sum(one.listed.values()) + one.intercept for one in found]
    np.testing.assert_allclose(sums, np.abs(logits) if classes == 2 else logits.max(axis=1), atol=1e-4)
    assert all(one.relevance.min() >= 0 and len(one.relevance) == len(one.words) for one in found)
    assert [one.words for one in LinguisticExplainer.load(tmp_path / "first").explain(["", "L’un"])] == [
        [],
        ["L’", "un"],
    ]


def test_missing_constant_and_scarce_data_still_fit():
    values = np.array([[0, 1, np.nan], [1, 1, np.nan], [5, 1, np.nan], [np.nan, 1, np.nan]])
    regression = fit_regression(values, np.array([0, 0, 1, 2]))
    assert regression.mean[0] == 2 and regression.coefficients[:, 0].any() and not regression.coefficients[:, 1:].any()


def test_selection_finds_the_useful_candidates_among_noise_and_copies():
    draw = np.random.default_rng(0)
    base, candidates = draw.normal(size=(600, 2)), draw.normal(size=(600, 30))
    candidates[:, 0] = base[:, 0]
    classes = (base[:, 0] + candidates[:, 7] - candidates[:, 21] + draw.logistic(size=600) > 0).astype(np.intp)
    chosen = select_features(base, candidates, classes, 30)
    assert set(chosen[:2]) == {7, 21} and len(chosen) <= 4 and 0 not in chosen
    assert len(select_features(base, candidates, classes, 6, exactly=True)) == 6


def test_word_lists_keep_frequent_words_that_half_of_the_models_rank_high():
    """With 20 texts, a word needs 3 occurrences and a place in a model's top 2."""
    text = "Toujours souvent parfois jamais"
    texts = {
        str(i): Text(str(i), full, "a", word_spans([full], "fr")[0]) for i in range(20) for full in [f"{text} mot{i}"]
    }
    maps = np.array([[8, 4, 1, 2, 10], [8, 4, 1, 2, 10], [8, 1, 4, 2, 10], [800, 100, 200, 400, np.nan]])
    found = top_words(word_relevance([TextMaps(i, np.array(["b"] * 4), maps) for i in texts], texts))
    assert found[["label", "word", "models"]].to_numpy().tolist() == [["b", "toujours", 4], ["b", "souvent", 2]]
    assert found["relevance"].iloc[0] == pytest.approx((0.8 * 3 + 1) / 4)


def test_distinctive_words_are_relevant_in_one_class_alone():
    rows = [("a", "partout", 1.0), ("a", "ici", 1.0), ("b", "partout", 2.0), ("b", "là", 1.5), ("b", "ici", 0.5)]
    relevance = pd.DataFrame(
        [(model, *row) for model in (0, 1) for row in rows], columns=["model", "label", "word", "relevance"]
    )
    found = distinctive_words(relevance)
    # The classes hold 2 and 4, so they are scaled by 3/2 and 3/4.
    assert found["word"].tolist() == ["ici", "là"] and found["label"].tolist() == ["a", "b"]
    assert found["relevance"].tolist() == pytest.approx([(1.5 - 0.375) / (2 + 10), 1.125 / (1 + 10)])


def test_enrichment_names_the_planted_words_and_the_controls_match_its_size():
    draw, planted = random.Random(0), ["honteux", "ridicule", "absurde", "scandaleux"]
    neutral, labels = ["public", "local", "régional", "annuel"], ["news", "opinion"] * 100
    key = "distinctive", "opinion"
    nouns = ["projet", "budget", "chantier", "rapport", "plan"]
    texts = [
        f"Le {draw.choice(nouns)} est {draw.choice(planted if label == 'opinion' else neutral)}." for label in labels
    ]
    catalogue = catalogue_for("fr")
    train, features = tagged(texts, catalogue.tagging, labels), catalogue.of(BASIC)[:2]
    names, regression = fitted(features, train)
    basic, lists = (
        LinguisticModel(names, CLEANING, catalogue.tagging, features, regression),
        {key: [*planted, "inconnu"]},
    )

    model = enrich(basic, lists, train, 30)
    assert "signal opinion" in model.features[2].name and model.features[2].note == ", ".join(planted)
    assert [found.label for found in attention_maps(model, train)] == labels
    assert set(chi_squared_lists({key: planted}, train)[key]) == set(planted)
    assert len(enrich(basic, random_lists(lists, train), train, 3, exactly=True).features) == 5
    assert enrich(basic, {}, train, 30).features == features


def test_the_papers_gains():
    def correct(share):
        return (np.arange(1000) < share * 1000).astype(float)

    assert gain(correct(0.896), correct(0.889)).z < 1.96 < gain(correct(0.806), correct(0.768)).z
    assert gain(correct(0.896), correct(0.889)).mcnemar_p == pytest.approx(stats.binomtest(0, 7).pvalue)
    share, low, high = gap_closed(correct(0.806), correct(0.768), correct(0.905))
    assert round(share, 2) == 0.28 and (low, high) == pytest.approx(stats.binomtest(38, 137).proportion_ci(), abs=0.02)
    assert np.isnan(gap_closed(correct(0.8), correct(0.9), correct(0.85))).all()
    assert wilson_interval(0.806, 1000) == pytest.approx(
        stats.binomtest(806, 1000).proportion_ci(method="wilson"), abs=1e-5
    )


def test_map_agreement_uses_seen_words_of_concordant_texts():
    maps = np.random.default_rng(0).random((4, 8))
    maps[2:, 6:], maps[1] = np.nan, 0
    texts = [TextMaps("t", np.array(list(labels)), maps) for labels in ("aaaa", "baaa")]
    varying, constant = map_agreement(texts, linguistic=2)
    assert varying[:2] == pytest.approx((1, np.mean([stats.pearsonr(maps[0, :6], maps[i, :6])[0] for i in (2, 3)])))
    assert constant[0] == 0
