"""From a model's behaviour to its verdict: ties, classes, and models that learned nothing."""

from functools import partial
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax

from seedlens.analyses.methods.judging import Judged, evenly_by_class, judge_maps
from seedlens.analyses.methods.scores import ModelScores
from seedlens.analyses.methods.tables import class_faithfulness_table, faithfulness_table
from seedlens.analyses.verdict.tables import beat_chance_on_test, class_verdict_table, followed_in, verdict_table
from seedlens.corpus.word_table import Text
from seedlens.explain.masking import Maskable
from seedlens.explain.store import TextMaps
from seedlens.storage.predictions import Predicted, write_predictions

WORDS = 20


def decided_by(word):
    """In place of a `Masker`: a model that is sure of its class until this word is taken away."""
    return SimpleNamespace(
        prepare=lambda texts, spans: [Maskable(texts[0], spans[0], list(range(WORDS)), WORDS)],
        classifier=SimpleNamespace(multi_label=False, probabilities=partial(softmax, axis=-1)),
        only_seen=lambda text: text,
        logits=lambda requests: np.array([[0, 0 if word in masked else 50] for _, masked in requests]),
    )


@pytest.mark.parametrize("deciding_word", [0, WORDS - 1])
def test_a_constant_map_is_a_random_one_wherever_the_deciding_word_is(deciding_word):
    text = Text("t", "", "", np.zeros((WORDS, 2)))
    constant_and_right = np.array([[np.ones(WORDS)], [np.eye(WORDS)[deciding_word]]])
    explained = [TextMaps("t", np.array(["a"]), constant_and_right)] * 300
    judged = judge_maps([decided_by(deciding_word)], {"t": text}, explained, Judged(seed=0, place=0, among=1))
    random, constant, _, right, _ = np.mean([found.scores[0, :, 0] for found in judged], axis=0)
    assert constant == random == pytest.approx(0.5 * np.mean([0.05, 0.1, 0.2, 0.5]), abs=0.02)
    assert right == pytest.approx(0.5)


def weighing(weights, asked):
    """In place of a `Masker`: a model whose probability falls by the weight of each word that is taken away."""
    masker = decided_by(0)
    masker.classifier.probabilities = lambda logits: logits

    def logits(requests):
        asked.extend(masked for _, masked in requests if masked)
        return np.array([[0, 1 - weights[list(masked)].sum()] for _, masked in requests])

    masker.logits = logits
    return masker


@pytest.mark.parametrize("seeds", [1, 2, 3, 4, 5])
def test_the_seeds_take_turns_at_the_shares_and_a_second_job_adds_what_the_verdict_did_not_need(seeds):
    weights = np.arange(WORDS, 0, -1) / 300
    texts = dict.fromkeys("abcd", Text("t", "", "", np.zeros((WORDS, 2))))
    explained = [TextMaps(name, np.array(["x"] * seeds), np.tile(weights, (1, seeds, 1))) for name in texts]
    first_asked, later_asked, scores = [], [], []
    for place in range(seeds):
        judged = Judged(place, place, among=seeds)
        first = {t.text_id: t.scores for t in judge_maps([weighing(weights, first_asked)], texts, explained, judged)}
        assert np.isfinite(first["a"][0]).tolist() == [[True, False], [True, False], [False, False]]
        scores += [t.scores[0] for t in judge_maps([weighing(weights, later_asked)], texts, explained, judged, first)]
    top = np.mean([weights[:size].sum() for size in (1, 2, 4, 10)])
    np.testing.assert_allclose(np.mean(scores, axis=0)[1:], [[top, weights.sum() - top]] * 2)
    shares = 4 if seeds == 1 else 2 if seeds < 4 else 1
    # The consensus is the single map here, so each job asks only for one measure of two rankings.
    assert len(first_asked) <= 2 * shares * seeds * len(texts) >= len(later_asked)


def test_a_rare_class_gets_all_its_texts_judged():
    labels = {str(number): "rare" if number % 30 == 29 else "common" for number in range(90)}
    assert evenly_by_class(labels, 7) == {"0", "1", "2", "3", "29", "59", "89"}


def faithful_in_one_class():
    """The method `b` gains 0.4 in the common class by masking, and 0.2 by deletion. The method `a` gains nothing."""
    labels = np.array(["common"] * 30 + ["rare"] * 10)
    scores = np.random.default_rng(0).normal(0.1, 0.01, (40, 5, 2, 5, 2))
    scores[:30, :, :, 3, 0] += [0.4, 0.2]
    return ModelScores(["a", "b"], ["masking", "deletion"], labels, scores)


def test_each_class_and_perturbation_is_shown_and_counts_the_same():
    chosen = "method == 'b' and kind == 'single' and measure == 'comprehensiveness'"
    by_class = class_faithfulness_table(faithful_in_one_class()).query(chosen)
    assert by_class["over_random"].tolist() == pytest.approx([0.4, 0.2, 0, 0], abs=0.01)
    shown = class_verdict_table(faithful_in_one_class()).query("beats_random")
    assert shown[["method", "label"]].to_numpy().tolist() == [["b", "common"]]
    overall = faithfulness_table(faithful_in_one_class()).query(chosen)
    assert overall["over_random"].item() == pytest.approx(0.15, abs=0.01)


@pytest.mark.parametrize(("learned", "followed"), [(True, ("b", True)), (False, ("a", False))])
def test_a_faithful_method_is_recommended_only_for_models_that_learned(learned, followed):
    table = verdict_table(["a", "b"], faithful_in_one_class(), pd.Series({"a": 1.0, "b": 0.5}), learned)
    assert table["beats_random"].tolist() == [False, True]
    assert followed_in(table) == followed and table["recommended"].sum() == learned


def test_seeds_that_only_guess_are_not_taken_to_have_learned(tmp_path):
    random = np.random.default_rng(0)
    truth = np.arange(40) % 2

    def predictions(signal):
        files = [tmp_path / f"{seed}.parquet" for seed in range(3)]
        for path in files:
            probabilities = random.normal(size=(40, 2)) + signal * np.eye(2)[truth]
            test = Predicted(list(map(str, range(40))), list(map(str, truth)), probabilities)
            write_predictions(path, ["0", "1"], {"test": test})
        return files

    assert sum(beat_chance_on_test(predictions(0)) for _ in range(40)) <= 5
    assert beat_chance_on_test(predictions(2)) and not beat_chance_on_test([])
