import json
import shutil
import threading

import pytest
import torch
from safetensors.torch import load_file, save_file
from support import TINY_BERT
from transformers import AutoModel, AutoModelForSequenceClassification, AutoTokenizer

from seedlens.errors import InputError
from seedlens.models.checkpoint import copy_base, read_checkpoint
from seedlens.models.device import choose_device, gpu_locks, lease
from seedlens.models.exchange import export_seed, import_classifier
from seedlens.models.prediction import predict
from seedlens.models.store import load_base, load_seed, save_seed
from seedlens.training.seed import Labelled, train_seed

RECIPE = {"learning_rate": 1e-2, "batch_size": 2, "epochs": 2, "weight_decay": 0.5, "dropout": 0.1, "max_grad_norm": 1}
CLEANING = {"replace_urls": False, "replace_numbers": True}


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(TINY_BERT, tmp_path / "model")


def test_a_seed_is_the_same_model_once_stored_and_once_exported(checkpoint, device, tmp_path):
    base, weights, out = tmp_path / "base", tmp_path / "seed.safetensors", tmp_path / "out"
    copy_base(str(checkpoint), base)
    texts = [Labelled("le vote", "b"), Labelled("je pense", "a")] * 2
    classifier, record = train_seed(load_base(base), texts, texts, 0, device, ["a", "b"], CLEANING, 512, **RECIPE)
    save_seed(weights, classifier, record)
    export_seed(base, weights, "fr", out)

    new_texts = ["Le budget de 2024, dit-il, augmente !", "mot " * 200]
    ids = [pieces.ids for pieces in classifier.tokenize(new_texts)]
    expected = predict(classifier.encoder, ids)
    assert len(record["epochs"]) == 2 and expected.shape == (2, 2)
    torch.testing.assert_close(predict(load_seed(base, weights).encoder, ids), expected)
    model, report = AutoModelForSequenceClassification.from_pretrained(out, output_loading_info=True)
    inputs = AutoTokenizer.from_pretrained(out)(new_texts, padding=True, truncation=True, return_tensors="pt")
    torch.testing.assert_close(model(**inputs).logits, expected)
    assert not any(report.values()) and model.config.id2label == {0: "a", 1: "b"}
    again, language = import_classifier(str(out), torch.float32)
    assert (again.cleaning, language, again.max_tokens) == (CLEANING, "fr", classifier.encoder.architecture.max_tokens)


def test_a_base_loses_its_head_but_keeps_berts_pooler(checkpoint, tmp_path):
    copy_base(str(checkpoint), tmp_path)
    base = load_base(tmp_path)
    assert "classifier.weight" not in base.body
    assert ("pool.weight" in base.body) == (base.architecture.family == "bert")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"model_type": "gpt2"}, "'gpt2'.*BERT, RoBERTa, CamemBERT, XLM-R, DistilBERT"),
        ({"position_embedding_type": "relative_key"}, "relative_key"),
        ({"hidden_act": "mish"}, "mish"),
        ({"problem_type": "multi_label_classification"}, "single-label"),
    ],
)
def test_other_architectures_are_refused(folder, change, message):
    config = folder / "config.json"
    config.write_text(json.dumps(json.loads(config.read_text()) | change))
    with pytest.raises(InputError, match=message):
        import_classifier(str(folder), torch.float32)


def test_a_missing_weight_is_not_made_up(folder):
    weights = load_file(TINY_BERT / "model.safetensors")
    del weights["bert.encoder.layer.2.output.dense.bias"]
    save_file(weights, folder / "model.safetensors")
    with pytest.raises(InputError, match=r"layer\.2\.output\.dense\.bias"):
        read_checkpoint(str(folder))


def test_a_missing_tokenizer_is_not_made_up(folder):
    for path in folder.glob("tokenizer*"):
        path.unlink()
    with pytest.raises(InputError, match="tokenizer"):
        read_checkpoint(str(folder))


def test_pickled_weights_are_not_loaded(folder):
    torch.save(load_file(TINY_BERT / "model.safetensors"), folder / "pytorch_model.bin")
    (folder / "model.safetensors").unlink()
    with pytest.raises(InputError, match=r"model\.safetensors"):
        read_checkpoint(str(folder))


def test_a_bare_encoder_is_not_a_classifier(folder):
    AutoModel.from_pretrained(TINY_BERT).save_pretrained(folder)
    with pytest.raises(InputError, match="no classification head"):
        import_classifier(str(folder), torch.float32)


def test_an_absent_device_is_refused():
    with pytest.raises(InputError, match="tpu"):
        choose_device("tpu")


def test_jobs_take_every_gpu_before_they_share_one(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    locks = gpu_locks(["a", "b"], jobs_per_gpu=2)
    with lease(locks) as first, lease(locks) as second, lease(locks) as third, lease(locks) as fourth:
        assert [index % 2 for index in (first, second, third, fourth)] == [0, 1, 0, 1]


def test_jobs_lease_different_devices_and_wait_for_a_free_one(tmp_path):
    locks, third = [tmp_path / "0.lock", tmp_path / "1.lock"], []

    def wait():
        with lease(locks) as index:
            third.append(index)

    waiting = threading.Thread(target=wait)
    with lease(locks) as first:
        with lease(locks) as second:
            waiting.start()
            waiting.join(0.5)
            assert (first, second, third) == (0, 1, [])
        waiting.join()
    assert third == [1]
