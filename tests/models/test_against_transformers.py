import numpy as np
import pytest
import torch
from torch.nn.functional import cross_entropy
from transformers import AutoModelForSequenceClassification, get_linear_schedule_with_warmup

from seedlens.models.batch import Batch
from seedlens.models.exchange import import_classifier
from seedlens.models.names import to_transformers
from seedlens.models.prediction import predict
from seedlens.training.loop import Streams, fine_tune
from seedlens.training.recipe import Recipe

PRECISIONS = [(torch.float64, 1e-10), (torch.float32, 2e-5)]


def both(checkpoint, dtype, device):
    theirs = AutoModelForSequenceClassification.from_pretrained(checkpoint, dtype=dtype).eval()
    return import_classifier(str(checkpoint), dtype)[0].encoder.to(device), theirs.to(device)


def random_texts(lengths, below=120):
    random = np.random.default_rng(0)
    return [random.integers(5, below, length).tolist() for length in lengths]


def their_logits(model, texts):
    ids = torch.nn.utils.rnn.pad_sequence(list(map(torch.tensor, texts)), True, model.config.pad_token_id)
    ids = ids.to(model.device)
    return model(ids, attention_mask=ids != model.config.pad_token_id).logits


@pytest.mark.parametrize(("dtype", "tolerance"), PRECISIONS)
def test_logits_and_gradients(checkpoint, device, dtype, tolerance):
    ours, theirs = both(checkpoint, dtype, device)
    texts, labels = random_texts([7, 7, 64, 1, 12]), torch.tensor([0, 2, 1, 1, 0], device=device)
    logits, expected = ours(Batch(texts, device)), their_logits(theirs, texts)
    torch.testing.assert_close(logits, expected, atol=tolerance, rtol=0)

    cross_entropy(logits, labels).backward()
    cross_entropy(expected, labels).backward()
    gradients = to_transformers(ours.architecture, {name: p.grad for name, p in ours.named_parameters()})
    torch.testing.assert_close(gradients, {n: p.grad for n, p in theirs.named_parameters()}, atol=tolerance, rtol=0)


def test_predictions_keep_the_order_of_texts_over_many_batches(checkpoint, device):
    ours, theirs = both(checkpoint, torch.float64, device)
    texts = random_texts(np.random.default_rng(1).integers(1, 65, 200))
    torch.testing.assert_close(predict(ours, texts), their_logits(theirs, texts).cpu(), atol=1e-10, rtol=0)


@pytest.mark.parametrize("tokens_at_once", [1000, 20])
def test_twenty_steps_give_adamws_weights(checkpoint, device, tokens_at_once, monkeypatch):
    monkeypatch.setattr("seedlens.models.batch._TOKENS_PER_BATCH", {device.type: tokens_at_once})
    ours, theirs = both(checkpoint, torch.float64, device)
    before = theirs.get_input_embeddings().weight.detach().clone()
    # 38 texts leave a short last batch, and ids from 60 up are never seen.
    texts, labels = random_texts([3 + i % 11 for i in range(38)], below=60), [i % 3 for i in range(38)]
    recipe = Recipe(learning_rate=1e-2, batch_size=4, epochs=2, weight_decay=0.1, dropout=0, max_grad_norm=1)
    streams = Streams.from_seed(3)
    mean_losses = list(fine_tune(ours, texts, labels, recipe, streams))

    optimizer = torch.optim.AdamW(theirs.parameters(), lr=1e-2, eps=1e-8, weight_decay=0.1)
    schedule = get_linear_schedule_with_warmup(optimizer, 0, 20)
    order, norms, losses = np.random.default_rng(streams.order), [], []
    for _ in range(2):
        for chosen in torch.tensor(order.permutation(38)).split(4):
            logits = their_logits(theirs, [texts[i] for i in chosen])
            (loss := cross_entropy(logits, torch.tensor(labels)[chosen].to(device))).backward()
            losses.append(loss.item())
            norms.append(torch.nn.utils.clip_grad_norm_(theirs.parameters(), 1))
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()

    assert len(norms) == 20 and max(norms) > 1
    assert mean_losses == pytest.approx([np.mean(losses[:10]), np.mean(losses[10:])], rel=1e-5)
    assert len(ours.tokens.weight) <= 55
    assert (theirs.get_input_embeddings().weight - before)[60:].abs().max() > 1e-3
    weights = to_transformers(ours.architecture, ours.state_dict() | {"tokens.weight": ours.tokens.whole()})
    torch.testing.assert_close(weights, dict(theirs.state_dict()), atol=1e-7, rtol=0)
    unseen = random_texts([9, 20])
    torch.testing.assert_close(predict(ours, unseen), their_logits(theirs, unseen).cpu(), atol=1e-6, rtol=0)


def test_dropout_is_applied_where_transformers_applies_it(checkpoint, monkeypatch):
    """With halving in place of dropout, a missing or extra site changes the logits."""
    ours, theirs = both(checkpoint, torch.float64, torch.device("cpu"))
    theirs.set_attn_implementation("eager")
    monkeypatch.setattr(torch.nn.functional, "dropout", lambda x, *args, **kwargs: x / 2)
    texts = random_texts([9, 5])
    torch.testing.assert_close(ours(Batch(texts, ours.device), lambda x: x / 2), their_logits(theirs, texts))
