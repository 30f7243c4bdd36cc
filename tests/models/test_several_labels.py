"""Heads whose every logit answers its own question, against transformers and scikit-learn."""

import numpy as np
import pytest
import torch
from architectures import both, random_texts, saved, tiny, tokenizer_of
from sklearn.metrics import balanced_accuracy_score, f1_score
from transformers import pipeline

from seedlens import Explainer, InputError
from seedlens.analyses.accuracy.tables import prediction_tables
from seedlens.analyses.tradeoff.differences import resampled_scores
from seedlens.corpus.labels import as_label
from seedlens.corpus.word_table import Text
from seedlens.corpus.words import word_spans
from seedlens.explain.tokens import Way
from seedlens.explain.words import WordExplainer
from seedlens.models.base import copy_base
from seedlens.models.exchange import export_seed
from seedlens.models.store import load_base, load_seed, save_seed
from seedlens.storage.parquet import write_parquet
from seedlens.storage.predictions import Predicted, write_predictions
from seedlens.training.existing import import_seed
from seedlens.training.loop import fine_tune
from seedlens.training.recipe import Recipe
from seedlens.training.seed import Labelled, train_seed
from seedlens.training.streams import Streams

SEVERAL = {"problem_type": "multi_label_classification"}
TEXT = "le vote de la ville"


def their_probabilities(model, tokenizer=None):
    scores = pipeline("text-classification", model, tokenizer=tokenizer, top_k=None, device="cpu")([TEXT])[0]
    return {score["label"]: score["score"] for score in scores}


@pytest.mark.parametrize(("family", "head"), [("bert", SEVERAL), ("llama", SEVERAL), ("roberta", {"classes": 1})])
def test_probabilities_are_those_of_transformers_pipeline(family, head):
    model = tiny(family, **head)
    expected = their_probabilities(model, tokenizer_of(family))
    explainer = Explainer(model, tokenizer_of(family), device="cpu")
    found = {label: explainer.explain(TEXT, target=label.lower())[0].probability for label in expected}
    assert found == pytest.approx(expected, abs=1e-5)
    assert explainer.explain(TEXT)[0].label == max(expected, key=expected.get)
    # Labels are not rivals, so there is no contrast between them.
    assert explainer.explain(TEXT)[0].relevance == pytest.approx(explainer.explain(TEXT, contrast=False)[0].relevance)
    with pytest.raises(InputError, match="own probability"):
        explainer.key_sets(TEXT)
    with pytest.raises(InputError, match=r"no class 'joy'.*LABEL_0"):
        explainer.explain(TEXT, target="joy")


def test_regression_is_refused():
    with pytest.raises(InputError, match="regression"):
        Explainer(tiny("bert", classes=1, problem_type="regression"), tokenizer_of("bert"))


def test_the_loss_is_transformers():
    classifier, theirs = both("bert", hidden_dropout_prob=0, attention_probs_dropout_prob=0, **SEVERAL)
    texts = random_texts([6] * 4)
    flags = [[True, False, True], [False] * 3, [True] * 3, [False, True, False]]
    (loss,) = fine_tune(classifier.network, texts, flags, Recipe(1e-3, 4, 1, 0, 0, 1), Streams.from_seed(0))
    assert loss == pytest.approx(theirs(torch.tensor(texts), labels=torch.tensor(flags).double()).loss.item())


def test_a_word_planted_for_one_label_leads_that_labels_map(tmp_path):
    copy_base(str(saved(tiny("bert"), "bert", tmp_path / "source")), tmp_path)
    random = np.random.default_rng(0)
    labels = ["non", "ville"]
    sets = [[], ["non"], ["ville"], labels] * 30
    texts = [" ".join(random.permutation([*random.choice(["le", "vote", "de", "la"], 5), *own])) for own in sets]
    rows = list(map(Labelled, texts, map(as_label, sets), strict=True))
    recipe = {"learning_rate": 1e-2, "batch_size": 8, "epochs": 10, "weight_decay": 0, "dropout": 0, "max_grad_norm": 1}
    recipe |= {"multi_label": True, "head_first": True, "class_weights": "balanced"}
    classifier, record = train_seed(load_base(tmp_path), rows, rows, 0, torch.device("cpu"), labels, None, 64, **recipe)
    assert record["epochs"][-1]["validation_accuracy"] == 1
    explainer = Explainer(classifier, device="cpu")
    for label in labels:
        found = explainer.explain(texts[3:40:4], "occlusion", target=label)
        assert {one.words[one.relevance.argmax()] for one in found} == {label}

    # A study explains each decision, so a label that is withheld has the opposite map.
    (toward,) = explainer.explain(texts[1], "attnlrp", target="ville")
    asked = Text("", texts[1], "ville", *word_spans(texts[1:2], "xx"))
    ((decision,),) = WordExplainer(classifier).decisions([asked], [Way("attnlrp", 0, contrast=True)])
    assert (decision.label, decision.probability) == ("not ville", pytest.approx(1 - toward.probability))
    assert decision.relevance == pytest.approx(-toward.relevance)

    save_seed(tmp_path / "seed.safetensors", classifier, record)
    export_seed(tmp_path, tmp_path / "seed.safetensors", None, tmp_path / "out")
    expected = explainer.explain(TEXT, target="non")[0].probability
    assert their_probabilities(str(tmp_path / "out"))["non"] == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize(("own", "classes", "present"), [("LABEL_0", ["0", "1"], 1), ("Rude", ["rude", "tame"], 0)])
def test_a_checkpoint_with_one_logit_joins_a_study_of_two_classes(tmp_path, own, classes, present):
    source = str(saved(tiny("bert", classes=1, id2label={0: own}), "bert", tmp_path / "source"))
    copy_base(source, tmp_path)
    columns = {"split": ["validation"], "text": [TEXT], "label": classes[:1]}

    def imported(**details):
        write_parquet(tmp_path / "set.parquet", columns, {"labels": classes, "cleaning": None} | details)
        import_seed(source, None, None, tmp_path, tmp_path / "set.parquet", 64, None, tmp_path / "seed.safetensors")
        return Explainer(load_seed(tmp_path, tmp_path / "seed.safetensors"), device="cpu")

    (found,) = imported().explain(TEXT, target=classes[present])
    assert found.probability == pytest.approx(their_probabilities(source)[own], abs=1e-5)
    with pytest.raises(InputError, match="one logit"):
        imported(labels=["good", "bad"])


def test_scores_are_scikit_learns(tmp_path):
    random = np.random.default_rng(0)
    names = np.array(["a", "b", "c", "d"])
    truth = random.random((60, 4)) < [0.5, 0.3, 0.1, 0.1]
    given = [truth ^ (random.random(truth.shape) < 0.2) for _ in range(2)]
    files = {seed: tmp_path / f"{seed}.parquet" for seed in range(2)}
    for path, flags in zip(files.values(), given, strict=True):
        true, answers = ([as_label(names[row]) for row in rows] for rows in (truth, flags))
        split = Predicted(list(map(str, range(60))), true, flags * 1.0, answers)
        splits = {"validation": split, "test": split}
        write_predictions(path, list(names), splits, {"multi_label": True}, truncated=[False] * 120)
    table = prediction_tables("m", files)["accuracy"].query("split == 'test'")
    f1 = [f1_score(truth, flags, average="macro") for flags in given]
    assert table["macro_f1"].tolist() == pytest.approx(f1)
    assert table["accuracy"].tolist() == pytest.approx([(truth == flags).all(axis=1).mean() for flags in given])
    by_label = [balanced_accuracy_score(truth[:, i], given[0][:, i]) for i in range(4)]
    assert table["balanced_accuracy"].iloc[0] == pytest.approx(np.mean(by_label))
    assert resampled_scores({"m": list(files.values())})["macro_f1"]["m"].by_seed == pytest.approx(f1)
