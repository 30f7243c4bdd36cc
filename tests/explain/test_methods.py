"""Each method against captum, or a plain reading of its rules, on transformers' own model."""

from functools import partial

import numpy as np
import pytest
import torch
from captum.attr import FeatureAblation, InputXGradient, IntegratedGradients, Saliency
from support import TINY_BERT
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from seedlens import Explainer, InputError, register_method
from seedlens.explain import custom
from seedlens.explain.batches import apply
from seedlens.explain.registry import builtin_methods

TEXTS = [np.random.default_rng(length).integers(5, 120, length).tolist() for length in (9, 9, 3, 40)]
TARGETS = [0, 2, 1, 1]


@pytest.fixture
def theirs(checkpoint):
    load = AutoModelForSequenceClassification.from_pretrained
    return load(checkpoint, dtype=torch.float64, attn_implementation="eager").eval()


def compare(checkpoint, device, method, expected):
    found = Explainer.from_pretrained(checkpoint, device=device, dtype=torch.float64).token_relevance(
        TEXTS, method, targets=TARGETS
    )
    for ids, target, ours in zip(TEXTS, TARGETS, found, strict=True):
        reference = expected(torch.tensor([ids]), target).detach().numpy().ravel()
        assert np.ptp(reference) > 0
        # captum keeps its quadrature weights and ablation scores in float32.
        np.testing.assert_allclose(ours, reference, atol=1e-6 * np.abs(reference).max())


@pytest.mark.parametrize("method", ["gradient-x-input", "integrated-gradients", "occlusion"])
def test_captum_agrees(checkpoint, theirs, device, method):
    embed, mask_id = theirs.get_input_embeddings(), AutoTokenizer.from_pretrained(checkpoint).mask_token_id

    def from_vectors(vectors):
        return theirs(inputs_embeds=vectors).logits

    def expected(ids, target):
        masked = torch.cat([ids[:, :1], torch.full_like(ids[:, 1:-1], mask_id), ids[:, -1:]], dim=1)
        if method == "occlusion":
            return FeatureAblation(lambda ids: theirs(ids).logits).attribute(ids, masked, target)
        if method == "gradient-x-input":
            return InputXGradient(from_vectors).attribute(embed(ids), target).sum(-1)
        return IntegratedGradients(from_vectors).attribute(embed(ids), embed(masked), target, n_steps=32).sum(-1)

    compare(checkpoint, device, method, expected)


def test_rollout_is_the_product_of_attention_matrices(checkpoint, theirs, device):
    def expected(ids, target):
        product = identity = torch.eye(ids.shape[1], dtype=torch.float64)
        for attention in theirs(ids, output_attentions=True).attentions:
            product = (attention[0].mean(0) + identity) / 2 @ product
        return product[0]

    compare(checkpoint, device, "rollout", expected)


class Backward(torch.autograd.Function):
    """`value`, with the gradient going to `x` multiplied by `slope`."""

    @staticmethod
    def forward(ctx, x, value, slope):
        ctx.slope = slope
        return value.clone()

    @staticmethod
    def backward(ctx, gradient):
        return gradient * ctx.slope, None, None


def test_attnlrp_is_the_gradient_under_its_three_rules(checkpoint, theirs, device, monkeypatch):
    def norm(x, shape, weight, bias, eps):
        deviation = (x.var(-1, unbiased=False, keepdim=True) + eps).sqrt().detach()
        return (x - x.mean(-1, keepdim=True)) / deviation * weight + bias

    def activation(function, x, **options):
        value = function(x.detach())
        return Backward.apply(x, value, value / (x.detach() + 1e-10))

    def halved(a, b):
        return Backward.apply(a @ b, (a @ b).detach(), 0.5)

    def expected(ids, target):
        vectors = theirs.get_input_embeddings()(ids).detach().requires_grad_()
        with monkeypatch.context() as patch:
            patch.setattr(torch.nn.functional, "layer_norm", norm)
            patch.setattr(torch, "matmul", halved)
            patch.setattr(torch, "tanh", partial(activation, torch.tanh))
            patch.setattr(torch.nn.functional, "relu", partial(activation, torch.relu))
            for module in theirs.modules():
                if type(module).__name__ == "GELUActivation":
                    patch.setattr(module, "act", partial(activation, torch.nn.functional.gelu))
            theirs(inputs_embeds=vectors).logits[0, target].backward()
        return (vectors * vectors.grad).sum(-1)

    compare(checkpoint, device, "attnlrp", expected)


@pytest.mark.parametrize("method", builtin_methods())
def test_every_method_scores_the_same_words_and_leaves_the_model_alone(method, device):
    texts = ["Je pense que l'enquête reste.", "", "mot " * 70]
    explainer = Explainer.from_pretrained(TINY_BERT, "fr", device)
    before = explainer.explain(texts)
    with torch.inference_mode():
        found = explainer.explain(texts, method)
    for lrp, other, again in zip(before, found, explainer.explain(texts), strict=True):
        assert (other.label, other.probability) == (lrp.label, pytest.approx(lrp.probability, abs=1e-5))
        np.testing.assert_equal(np.isnan(other.relevance), np.isnan(lrp.relevance))
        np.testing.assert_equal(again.relevance, lrp.relevance)


def test_a_users_method_can_be_one_of_captums(checkpoint, theirs, device, monkeypatch):
    monkeypatch.setitem(custom.REGISTERED, "saliency", None)
    register_method(
        "saliency",
        lambda model, ids, target: Saliency(model).attribute(model.embed(ids).requires_grad_(), target).sum(-1),
    )
    theirs_saliency = Saliency(lambda vectors: theirs(inputs_embeds=vectors).logits)
    embed = theirs.get_input_embeddings()
    compare(checkpoint, device, "saliency", lambda ids, target: theirs_saliency.attribute(embed(ids), target).sum(-1))


@pytest.mark.parametrize(("scores", "message"), [([1.0], "one score for each token"), ([1, np.nan, 1], "NaN")])
def test_a_users_method_cannot_give_a_wrong_map_silently(monkeypatch, scores, message):
    monkeypatch.setitem(custom.REGISTERED, "bad", lambda *arguments: np.array(scores))
    with pytest.raises(InputError, match=message):
        Explainer.from_pretrained(TINY_BERT).token_relevance([[2, 9, 3]], "bad")


def test_a_map_that_overflows_float32_is_made_again_in_float64(monkeypatch):
    monkeypatch.setitem(custom.REGISTERED, "large", lambda model, ids, target: model.embed(ids)[..., 0] * 1e30 * 1e30)
    (found,) = Explainer.from_pretrained(TINY_BERT).token_relevance([[2, 9, 3]], "large")
    assert np.isfinite(found).all() and np.abs(found).min() > 1e40


def test_a_batch_that_runs_out_of_memory_is_split(device):
    def at_most_two(batch, targets):
        if len(batch.lengths) > 2:
            torch.empty(2**60, dtype=torch.uint8, device=device)
        return targets[:, None], batch.ids.split(batch.lengths.tolist())

    texts = [list(range(n, 2 * n)) for n in range(1, 12)]
    found = apply(at_most_two, texts, range(11), device)
    assert [(each.relevance.tolist(), each.logits.item()) for each in found] == list(zip(texts, range(11), strict=True))
