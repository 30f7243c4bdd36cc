"""Fit the last layer on the pretrained features, so that fine-tuning does not start from a random head."""

from collections.abc import Sequence

import torch
from torch import Tensor

from seedlens.models.batch import TokenIds, by_length
from seedlens.models.encoder import Encoder, Trace

_MOST_STEPS = 500


def fit_head(encoder: Encoder, texts: Sequence[TokenIds], targets: Tensor) -> None:
    """A logistic regression with the penalty ‖W‖² / 2. It has one optimum, whatever the seed."""
    head = encoder.classifier
    features = head.weight.new_empty(len(texts), head.weight.shape[1], dtype=torch.float64)
    with torch.no_grad():
        for indices, batch in by_length(texts, encoder.device):
            trace = Trace()
            encoder.classify(encoder.embed(batch), batch, trace=trace)
            features[indices] = trace.head[-1].x.double()
    weight = torch.zeros_like(head.weight, dtype=torch.float64, requires_grad=True)
    bias = torch.zeros_like(head.bias, dtype=torch.float64, requires_grad=True)
    optimizer = torch.optim.LBFGS([weight, bias], max_iter=_MOST_STEPS, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimizer.zero_grad()
        errors = torch.nn.functional.cross_entropy(features @ weight.T + bias, targets, reduction="sum")
        total = errors + weight.square().sum() / 2
        total.backward()
        return total.detach()

    optimizer.step(loss)
    head.load_state_dict({"weight": weight, "bias": bias})
