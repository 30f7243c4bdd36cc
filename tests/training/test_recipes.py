import numpy as np
import pytest
import torch
from project import generated_rows
from safetensors.torch import load_file
from sklearn.linear_model import LogisticRegression
from support import TINY_BERT
from transformers import AutoModel

from seedlens import Explainer, InputError
from seedlens.models.base import copy_base
from seedlens.models.device import has_bfloat16
from seedlens.models.header import validation_accuracy
from seedlens.models.prediction import predict
from seedlens.models.store import load_base, load_seed, save_seed
from seedlens.training.average import average_seeds
from seedlens.training.optimizer import ClippedAdamW
from seedlens.training.seed import Labelled, train_seed
from seedlens.training.untrained import untrained, with_random_classes

ROWS = [Labelled(text, label) for text, label, *_ in generated_rows(40, seed=0)[1:]]
LABELS = sorted({row.label for row in ROWS})
RECIPE = {"learning_rate": 1e-3, "batch_size": 4, "epochs": 1, "weight_decay": 0.1, "dropout": 0.1, "max_grad_norm": 1}


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    copy_base(str(TINY_BERT), folder := tmp_path_factory.mktemp("base"))
    return folder


@pytest.fixture
def train(base, device):
    cleaning = {"replace_urls": False, "replace_numbers": False}
    return lambda seed, **more: train_seed(
        load_base(base), ROWS, ROWS, seed, device, LABELS, cleaning, 64, **RECIPE | more
    )


def maps(classifier):
    return [found.relevance for found in Explainer(classifier, device="cpu").explain(row.text for row in ROWS[:5])]


def test_with_all_three_streams_held_two_seeds_give_identical_maps(train):
    held = {"head": 0, "order": 0, "dropout": 0}
    np.testing.assert_equal(maps(train(1, held=held)[0]), maps(train(2, held=held)[0]))
    np.testing.assert_equal(maps(train(1, held=held)[0]), maps(train(0)[0]))
    del held["order"]
    assert not np.array_equal(maps(train(1, held=held)[0])[0], maps(train(0)[0])[0], equal_nan=True)


def test_frozen_layers_and_embeddings_keep_their_pretrained_values(base, train):
    changed = changed_weights(base, train(0, frozen_layers=2)[0])
    assert {".".join(name.split(".")[1:4]) for name in changed} == {
        "encoder.layer.2",
        "encoder.layer.3",
        "pooler.dense.weight",
        "pooler.dense.bias",
    }


def changed_weights(base, classifier):
    model = classifier.network.cpu().model
    table = model.get_input_embeddings()
    after = model.state_dict() | {
        "bert.embeddings.word_embeddings.weight": getattr(table, "whole", lambda: table.weight)()
    }
    return {
        name: after[name] - value for name, value in load_base(base).body.items() if not torch.equal(value, after[name])
    }


def test_lora_changes_the_layers_that_it_names_by_its_rank_and_trains_the_head(base, train):
    changed = changed_weights(
        base, train(0, lora={"rank": 2, "modules": ["query"]}, frozen_layers=2, learning_rate=0.01)[0]
    )
    adapted = [f"bert.encoder.layer.{layer}.attention.self.query.weight" for layer in (2, 3)]
    assert changed.keys() == {*adapted, "bert.pooler.dense.weight", "bert.pooler.dense.bias"}
    assert [int(torch.linalg.matrix_rank(changed[name], rtol=1e-3)) for name in adapted] == [2, 2]
    with pytest.raises(InputError, match=r"no layer 'q_proj'.*query, key, value, dense"):
        train(0, lora={"rank": 2, "modules": ["q_proj"]})


def test_an_average_of_lora_seeds_is_that_of_their_merged_weights(base, train, tmp_path):
    seeds = {tmp_path / str(seed): train(seed, lora={"rank": 2}) for seed in range(2)}
    for path, trained in seeds.items():
        save_seed(path, *trained)
    average_seeds(base, list(seeds), tmp_path / "mean")
    first, second = (classifier.network.cpu().state_dict() for classifier, _ in seeds.values())
    expected = {name: (first[name] + second[name]) / 2 for name in first}
    torch.testing.assert_close(dict(load_seed(base, tmp_path / "mean").network.state_dict()), expected)


@pytest.fixture
def after_each_step(monkeypatch):
    """The last bias, as each step leaves it."""
    history = []

    def step(self, rate, own=ClippedAdamW.step):
        own(self, rate)
        history.append(self._parameters[-1].detach().clone())

    monkeypatch.setattr(ClippedAdamW, "step", step)
    return history


def test_the_best_epoch_is_kept(train, after_each_step, monkeypatch):
    scores = iter([0.5, 0.9, 0.9, 0.6, 0.9])
    monkeypatch.setattr("seedlens.training.seed.Encoded.accuracy", lambda self, logits: next(scores))
    classifier, record = train(0, epochs=4, keep="best")
    assert torch.equal(classifier.network.last_layer.bias, after_each_step[19])
    assert validation_accuracy(record) == 0.9


def test_the_mean_is_over_the_second_half_of_the_steps(train, after_each_step):
    classifier, _ = train(0, epochs=2, keep="mean")
    torch.testing.assert_close(classifier.network.last_layer.bias, torch.stack(after_each_step[10:]).mean(0))


def test_a_head_that_starts_at_zero_leaves_nothing_to_its_stream(train):
    np.testing.assert_equal(maps(train(0, zero_head=True)[0]), maps(train(0, zero_head=True, held={"head": 1})[0]))


def test_an_untrained_model_is_where_training_starts_and_a_redrawn_head_is_put_back(base, train):
    classifier, _ = train(3, learning_rate=1e-12)
    ids = [pieces.ids for pieces in classifier.tokenize([row.text for row in ROWS[:4]])]
    logits = predict(classifier.network, ids)
    torch.testing.assert_close(predict(untrained(load_base(base), classifier, 3).network, ids), logits)
    with with_random_classes(classifier, 7, seed=3) as redrawn:
        found = predict(redrawn.network, ids)
        assert found.shape == (4, len(redrawn.labels)) == (4, 7)
        assert (found[:, : logits.shape[1]] - logits).abs().min() > 1e-4
    assert torch.equal(predict(classifier.network, ids), logits)


def test_training_that_runs_out_of_memory_says_what_to_lower(train, monkeypatch):
    monkeypatch.setattr(ClippedAdamW, "step", lambda self, rate: torch.empty(2**60, dtype=torch.uint8))
    with pytest.raises(InputError, match=r"Lower training\.batch_size \(now 4\)"):
        train(0)


def test_bfloat16_takes_nearly_float32s_steps(base, train, device):
    if not has_bfloat16(device):
        pytest.skip("no bfloat16")
    name = "bert.encoder.layer.0.intermediate.dense.weight"
    start = load_base(base).body[name].to(device)
    exact, rounded = (
        (train(0, learning_rate=1e-4, precision=precision)[0].network.model.get_parameter(name) - start).flatten()
        for precision in ("float32", "bfloat16")
    )
    other_seed = (train(1, learning_rate=1e-4)[0].network.model.get_parameter(name) - start).flatten()
    assert rounded.dtype == torch.float32
    assert 0 < (rounded - exact).norm() < 0.3 * (other_seed - exact).norm()


def test_bfloat16_is_refused_on_a_device_that_lacks_it(train, monkeypatch):
    monkeypatch.setattr("seedlens.training.loop.has_bfloat16", lambda device: False)
    with pytest.raises(InputError, match="Use float32"):
        train(0, precision="bfloat16")


def test_a_head_fitted_first_is_the_logistic_regression_on_pretrained_features(train):
    classifier = train(0, head_first=True, learning_rate=1e-12)[0]
    ids, body = (
        [pieces.ids for pieces in classifier.tokenize([row.text for row in ROWS])],
        AutoModel.from_pretrained(TINY_BERT),
    )
    features = torch.cat([body(torch.tensor([text])).pooler_output for text in ids]).detach().double().numpy()
    # Two rows of weights, each penalised, are one row with half of the penalty.
    expected = (
        LogisticRegression(alpha=0.5, tol=1e-8).fit(features, [row.label for row in ROWS]).predict_proba(features)
    )
    np.testing.assert_allclose(predict(classifier.network, ids).softmax(-1), expected, atol=2e-3)


def test_averaged_weights_are_the_mean_of_the_seeds_that_did_not_diverge(base, train, tmp_path):
    paths = [tmp_path / str(seed) for seed in range(4)]
    for seed, path in enumerate(paths):
        save_seed(path, *train(seed, learning_rate=1e-3 if seed else 1e30))
    average_seeds(base, paths, tmp_path / "mean")
    found = load_file(tmp_path / "mean")
    parts = list(map(load_file, paths[1:]))
    for name, value in found.items():
        torch.testing.assert_close(value, (sum(part[name].double() for part in parts) / 3).to(value.dtype))


def test_a_seed_that_diverges_becomes_a_model_that_knows_nothing(train):
    classifier, record = train(0, learning_rate=1e30, epochs=3)
    assert record["diverged"] and record["epochs"] == [{"loss": None, "validation_accuracy": 0.5}]
    assert all(np.nanmax(np.abs(relevance)) == 0 for relevance in maps(classifier))
    assert Explainer(classifier, device="cpu").key_sets(ROWS[0].text)[0].spans == []
