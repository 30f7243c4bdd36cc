"""These fail when a release of torch moves or changes something that it does not document."""

import re

import pytest
import torch
from architectures import both, random_texts
from support import ROOT

from seedlens.explain.tokens import TokenExplainer, Way
from seedlens.models import torch_internals

needs_onednn = pytest.mark.skipif(not torch.backends.mkldnn.is_available(), reason="torch was built without oneDNN")


@needs_onednn
@pytest.mark.parametrize("transposed", [False, True])
@pytest.mark.parametrize("with_bias", [False, True])
def test_onednn_computes_a_linear_layer(transposed, with_bias):
    torch.manual_seed(0)
    x = torch.randn(7, 16)
    weight = torch.randn(16, 5).T if transposed else torch.randn(5, 16)
    bias = torch.randn(5) if with_bias else None
    expected = torch.nn.functional.linear(x, weight, bias)
    torch.testing.assert_close(torch_internals.onednn_linear(x, weight, bias), expected)


@needs_onednn
@pytest.mark.parametrize("family", ["bert", "llama"])
def test_both_matrix_libraries_give_the_same_maps_and_weight_gradients(family, monkeypatch):
    """A processor uses only one of them, so no other test runs both."""
    texts = random_texts([9, 9, 3, 50])
    ways = [Way(name, 0, contrast=True) for name in ("cp-lrp", "gradient-norm", "attnlrp")]

    def results(uses_onednn):
        monkeypatch.setattr("seedlens.models.linear.USES_ONEDNN", uses_onednn)
        classifier, _ = both(family, torch.float32)
        network = classifier.network.requires_grad_()
        network(network.batch(texts))[:, 0].sum().backward()
        gradients = [parameter.grad.flatten() for parameter in network.parameters()]
        maps = [*by_text for by_text in TokenExplainer(classifier).in_several_ways(texts, ways)]
        return torch.cat(gradients), torch.cat([torch.tensor(found.relevance) for found in maps])

    for found, expected in zip(results(True), results(False), strict=True):
        torch.testing.assert_close(found, expected, rtol=0, atol=1e-4 * float(expected.abs().max()))


@needs_onednn
def test_onednn_says_whether_it_has_bfloat16():
    answer = torch_internals.onednn_has_bfloat16()
    assert isinstance(answer, bool)
    if torch.cpu.get_capabilities().get("avx512_bf16"):
        assert answer


def test_the_exponent_of_a_power_is_read_from_its_node():
    assert torch_internals.exponent_of((torch.ones(1, requires_grad=True) ** -0.5).grad_fn) == -0.5


def test_a_failed_allocation_is_told_from_other_errors(device):
    with pytest.raises(RuntimeError) as too_large:
        torch.empty(2**60, dtype=torch.uint8, device=device)
    with pytest.raises(RuntimeError) as mismatched:
        torch.ones(2, device=device) @ torch.ones(3, device=device)
    assert torch_internals.is_out_of_memory(too_large.value)
    assert not torch_internals.is_out_of_memory(mismatched.value)


def test_the_fused_step_is_adamw_on_divided_gradients(device):
    torch.manual_seed(0)
    ours = torch.randn(20, device=device)
    theirs = ours.clone().requires_grad_()
    optimizer = torch.optim.AdamW([theirs], lr=0.1, weight_decay=0.2)
    state = [torch.zeros_like(ours)], [torch.zeros_like(ours)], [ours.new_zeros(())]
    # The divisor must vary, since Adam ignores a constant scale.
    for divisor in torch.tensor([1.0, 10.0, 3.0], device=device):
        gradient = torch.randn(20, device=device)
        theirs.grad = gradient / divisor
        optimizer.step()
        torch_internals.scaled_adamw_step([ours], [gradient], *state, divisor=divisor, rate=0.1, weight_decay=0.2)
    torch.testing.assert_close(ours, theirs.detach())


def test_no_other_module_names_anything_private_in_torch():
    private = re.compile(r"\btorch(\.\w+)*\.(ops\b|_[a-zA-Z])|from torch[\w.]* import .*\b_[a-zA-Z]")
    sources = [*(ROOT / folder).rglob("*.py") for folder in ("src", "workflow")]
    assert [path.name for path in sources if private.search(path.read_text())] == ["torch_internals.py"]
