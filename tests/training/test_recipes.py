import numpy as np
import pytest
import torch
from project import generated_rows
from safetensors.torch import load_file
from sklearn.linear_model import LogisticRegression
from support import TINY_BERT
from transformers import AutoModel

from seedlens import Explainer, InputError
from seedlens.models.checkpoint import copy_base
from seedlens.models.device import has_bfloat16
from seedlens.models.prediction import predict
from seedlens.models.store import load_base, load_seed, save_seed
from seedlens.training.average import average_seeds
from seedlens.training.seed import Labelled, train_seed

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
    encoder = train(0, frozen_layers=2)[0].encoder.cpu()
    after = encoder.state_dict() | {"tokens.weight": encoder.tokens.whole()}
    changed = {name for name, value in load_base(base).body.items() if not torch.equal(value, after[name])}
    assert {".".join(name.split(".")[:2]) for name in changed} == {"layers.2", "layers.3", "pool.weight", "pool.bias"}


def test_bfloat16_takes_nearly_float32s_steps(base, train, device):
    if not has_bfloat16(device):
        pytest.skip("no bfloat16")
    start = load_base(base).body["layers.0.up.weight"].to(device)
    exact, rounded = (
        (train(0, learning_rate=1e-4, precision=precision)[0].encoder.layers[0].up.weight - start).flatten()
        for precision in ("float32", "bfloat16")
    )
    other_seed = (train(1, learning_rate=1e-4)[0].encoder.layers[0].up.weight - start).flatten()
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
    np.testing.assert_allclose(predict(classifier.encoder, ids).softmax(-1), expected, atol=2e-3)


def test_averaged_weights_are_the_mean_of_the_seeds_that_did_not_diverge(base, train, tmp_path):
    paths = [tmp_path / str(seed) for seed in range(4)]
    for seed, path in enumerate(paths):
        save_seed(path, *train(seed, learning_rate=1e-3 if seed else 1e30))
    average_seeds(base, paths, tmp_path / "mean")
    found, parts = load_seed(base, tmp_path / "mean").encoder.state_dict(), list(map(load_file, paths[1:]))
    for name, value in found.items():
        torch.testing.assert_close(value, (sum(part[name].double() for part in parts) / 3).to(value.dtype))


def test_a_seed_that_diverges_becomes_a_model_that_knows_nothing(train):
    classifier, record = train(0, learning_rate=1e30, epochs=3)
    assert record["diverged"] and record["epochs"] == [{"loss": None, "validation_accuracy": 0.5}]
    assert all(np.nanmax(np.abs(relevance)) == 0 for relevance in maps(classifier))
    assert Explainer(classifier, device="cpu").key_sets(ROWS[0].text)[0].spans == []
