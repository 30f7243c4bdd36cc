"""The baseline for AttnLRP: its rules patched into transformers' own BERT or Llama, with fused attention."""

from collections.abc import Sequence
from functools import partial
from itertools import batched
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from transformers import AttentionInterface, AttentionMaskInterface, activations
from transformers.integrations.sdpa_attention import sdpa_attention_forward
from transformers.masking_utils import sdpa_mask


def with_less_gradient(x: Tensor, factor: float) -> Tensor:
    x.register_hook(lambda gradient: gradient * factor)
    return x


def attend(module: nn.Module, query: Tensor, key: Tensor, value: Tensor, *others: Any, **options: Any) -> Any:
    parts = with_less_gradient(query, 0.25), with_less_gradient(key, 0.25), with_less_gradient(value, 0.5)
    return sdpa_attention_forward(module, *parts, *others, **options)


def layer_norm(norm: nn.LayerNorm, x: Tensor) -> Tensor:
    centred = x - x.mean(-1, keepdim=True)
    return centred * (centred.detach().square().mean(-1, keepdim=True) + norm.eps).rsqrt() * norm.weight + norm.bias


def rms_norm(norm: Any, x: Tensor) -> Tensor:
    return x * (x.detach().square().mean(-1, keepdim=True) + norm.variance_epsilon).rsqrt() * norm.weight


def secant(activation: Any, x: Tensor) -> Tensor:
    return x * (activation(x.detach()) / (x.detach() + 1e-10))


def patch(model: Any) -> None:
    AttentionInterface.register("attnlrp", attend)
    AttentionMaskInterface.register("attnlrp", sdpa_mask)
    model.eval().requires_grad_(False).set_attn_implementation("attnlrp")
    for name, module in model.named_modules():
        if isinstance(module, nn.LayerNorm):
            module.forward = partial(layer_norm, module)
        elif type(module).__name__.endswith("RMSNorm"):
            module.forward = partial(rms_norm, module)
        elif isinstance(module, nn.Tanh) or type(module).__module__ == activations.__name__:
            module.forward = partial(secant, module.forward)
        elif name.endswith("down_proj"):  # which reads the product of a gate and its values
            module.register_forward_pre_hook(lambda _, inputs: with_less_gradient(inputs[0], 0.5))


def relevances(model: Any, texts: Sequence[list[int]], batch_size: int) -> tuple[list[np.ndarray], list[int]]:
    """Each text's map of its predicted class's logit, and that class. Batches are sorted by length, to pad little."""
    maps = {}
    classes = {}
    for chosen in batched(sorted(range(len(texts)), key=lambda index: len(texts[index])), batch_size, strict=False):
        rows = [torch.tensor(texts[index], device=model.device) for index in chosen]
        ids = nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=model.config.pad_token_id)
        mask = nn.utils.rnn.pad_sequence(list(map(torch.ones_like, rows)), batch_first=True)
        vectors = model.get_input_embeddings()(ids).requires_grad_()
        with model.get_input_embeddings().register_forward_hook(lambda *_, vectors=vectors: vectors):
            best = model(ids, attention_mask=mask).logits.max(-1)
        best.values.sum().backward()
        scores = (vectors.grad * vectors.detach()).sum(-1).cpu().numpy()
        maps |= {index: row[: len(texts[index])] for index, row in zip(chosen, scores, strict=True)}
        classes |= zip(chosen, best.indices.tolist(), strict=True)
    return [maps[index] for index in range(len(texts))], [classes[index] for index in range(len(texts))]
