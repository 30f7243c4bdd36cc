import numpy as np
import pytest
import torch
from support import TINY_CAMEMBERT

from seedlens.models.checkpoint import read_checkpoint
from seedlens.models.device import has_bfloat16
from seedlens.training.dropout import Dropout
from seedlens.training.loop import Streams, fine_tune, with_new_head
from seedlens.training.recipe import Recipe


@pytest.mark.parametrize("rate", [0.1, 0.5, 0.93])
def test_dropout_rate_scaling_and_gradient(rate, device):
    drop = Dropout(rate, np.random.SeedSequence(0), device)
    x = torch.ones(999, 1001, device=device, requires_grad=True)
    y = drop(x)
    y.sum().backward()
    dropped = (y == 0).double()
    assert dropped.mean().item() == pytest.approx(rate, abs=0.002)
    assert y[y != 0].unique().tolist() == pytest.approx([1 / (1 - rate)], rel=2e-4)
    assert torch.equal(x.grad, y)
    # Neighbours share one 64-bit draw, and must still be independent, as must two calls.
    assert (dropped[:, 1:] * dropped[:, :-1]).mean().item() == pytest.approx(rate**2, abs=0.003)
    assert (dropped * (drop(x) == 0)).mean().item() == pytest.approx(rate**2, abs=0.003)


def trained(streams, device, dropout=0.1, precision="float32"):
    architecture, weights, *_ = read_checkpoint(str(TINY_CAMEMBERT))
    body = {name: value for name, value in weights.items() if not name.startswith(("pool", "classifier"))}
    encoder = with_new_head(architecture, body, 2, streams.head).to(device)
    texts = [list(range(5 + i, 12 + 2 * i)) for i in range(12)]
    list(fine_tune(encoder, texts, [0, 1] * 6, Recipe(1e-3, 4, 1, 0.01, dropout, 1, precision=precision), streams))
    return torch.nn.utils.parameters_to_vector(encoder.parameters())


@pytest.mark.parametrize("precision", ["float32", "bfloat16"])
def test_a_seed_repeats_bit_for_bit_whatever_the_global_state(device, precision):
    if precision == "bfloat16" and not has_bfloat16(device):
        pytest.skip("no bfloat16")
    first = trained(Streams.from_seed(1), device, precision=precision)
    torch.manual_seed(99)
    assert torch.equal(first, trained(Streams.from_seed(1), device, precision=precision))


@pytest.mark.parametrize("stream", Streams._fields)
def test_each_stream_matters_on_its_own(stream, device):
    usual = Streams.from_seed(1)
    varied = usual._replace(**{stream: getattr(Streams.from_seed(2), stream)})
    assert not torch.equal(trained(usual, device), trained(varied, device))
    assert torch.equal(trained(usual, device, 0), trained(varied, device, 0)) == (stream == "dropout")
