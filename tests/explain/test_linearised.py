"""AttnLRP and CP-LRP against their rules, patched one by one into transformers' own eager model, in float64."""

from functools import partial

import numpy as np
import pytest
import torch
from architectures import PLANNED, both, random_texts
from torch.nn import functional
from transformers import activations

from seedlens import Explainer
from seedlens.explain.tokens import TokenExplainer, Way

TEXTS = random_texts([9, 9, 3, 50])
TARGETS = [0, 2, 1, 1]


def with_slope(x, value, slope):
    """`value`, with the gradient going to `x` multiplied by `slope`."""
    return value.detach() + (x - x.detach()) * slope


def secant(function, x, **options):
    value = function(x.detach())
    return with_slope(x, value, value / (x.detach() + 1e-10))


def layer_norm(x, shape, weight, bias, eps):
    deviation = (x.var(-1, unbiased=False, keepdim=True) + eps).sqrt().detach()
    return (x - x.mean(-1, keepdim=True)) / deviation * weight + (0 if bias is None else bias)


def rms_norm(norm, x):
    return x / (x.square().mean(-1, keepdim=True) + norm.variance_epsilon).sqrt().detach() * norm.weight


def halved(a, b):
    return with_slope(a @ b, a @ b, 0.5) if a.requires_grad and b.requires_grad else a @ b


def gated(gate, other, method):
    return gate.detach() * other if method == "cp-lrp" else with_slope(gate * other, gate * other, 0.5)


def modernbert_mlp(mlp, method, x):
    activated, other = mlp.Wi(x).chunk(2, dim=-1)
    return mlp.Wo(gated(mlp.act(activated), other, method))


def llama_mlp(mlp, method, x):
    return mlp.down_proj(gated(mlp.act_fn(mlp.gate_proj(x)), mlp.up_proj(x), method))


def patch_rules(model, method, patch):
    softmax = functional.softmax
    patch.setattr(functional, "layer_norm", layer_norm)
    patch.setattr(functional, "relu", partial(secant, torch.relu))
    plain_tanh = torch.tanh
    patch.setattr(torch, "tanh", lambda x: secant(plain_tanh, x) if x.requires_grad else plain_tanh(x))
    for kind in (activations.GELUActivation, activations.NewGELUActivation, activations.SiLUActivation):
        patch.setattr(kind, "forward", lambda self, x, own=kind.forward: secant(partial(own, self), x))
    if method == "cp-lrp":
        patch.setattr(functional, "softmax", lambda x, **options: softmax(x.detach(), **options))
    else:
        patch.setattr(torch, "matmul", halved)
        patch.setattr(torch, "bmm", halved)
    for module in model.modules():
        name = type(module).__name__
        if name.endswith("RMSNorm"):
            patch.setattr(module, "forward", partial(rms_norm, module))
        if name in ("ModernBertMLP", "LlamaMLP", "Qwen3MLP"):
            patch.setattr(
                module, "forward", partial(modernbert_mlp if hasattr(module, "Wi") else llama_mlp, module, method)
            )


@pytest.mark.parametrize("method", ["attnlrp", "cp-lrp"])
@pytest.mark.parametrize("family", PLANNED)
def test_the_map_is_gradient_times_input_under_the_rules(family, method, device, monkeypatch):
    monkeypatch.setattr("seedlens.models.packing._QUERIES_AT_ONCE", 12)  # so that the long text goes in blocks
    classifier, theirs = both(family)
    found = Explainer(classifier, device=device).token_relevance(TEXTS, method, targets=TARGETS)
    patch_rules(theirs.requires_grad_(False), method, monkeypatch)
    for ids, target, ours in zip(TEXTS, TARGETS, found, strict=True):
        vectors = theirs.get_input_embeddings()(torch.tensor([ids])).detach().requires_grad_()
        theirs(inputs_embeds=vectors).logits[0, target].backward()
        expected = (vectors * vectors.grad).sum(-1)[0].detach().numpy()
        assert np.ptp(expected) > 0
        # transformers rotates these models' queries in float32.
        tolerance = 2e-5 if family in ("modernbert", "llama", "qwen3") else 1e-8
        np.testing.assert_allclose(ours, expected, rtol=0, atol=tolerance * np.abs(expected).max())


@pytest.mark.parametrize("family", ["llama", "qwen3"])
def test_cp_lrp_conserves_the_logit_of_a_model_without_biases(family):
    classifier, theirs = both(family)
    found = Explainer(classifier, device="cpu").token_relevance(TEXTS, "cp-lrp", targets=TARGETS)
    logits = [theirs(torch.tensor([ids])).logits[0, target].item() for ids, target in zip(TEXTS, TARGETS, strict=True)]
    assert [relevance.sum() for relevance in found] == pytest.approx(logits, abs=1e-5)


@pytest.mark.parametrize("family", PLANNED)
def test_methods_that_share_a_forward_pass_give_the_bits_that_each_gives_alone(family, device):
    classifier, _ = both(family)
    classifier.network.to(device, torch.float32)
    explain = TokenExplainer(classifier)
    ways = [Way(name, 0, contrast=True) for name in ("cp-lrp", "gradient-norm", "attnlrp", "gradient-x-input")]
    passes = []
    with classifier.network.register_forward_hook(lambda *_: passes.append(1)):
        together = explain.in_several_ways(TEXTS, ways)
    assert len(passes) == 1
    for way, maps in zip(ways, together, strict=True):
        np.testing.assert_equal(maps, explain.in_several_ways(TEXTS, [way])[0])
