"""Explanation methods by name, on token ids."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from seedlens.encoder.batch import TokenIds, by_length
from seedlens.encoder.model import Encoder
from seedlens.errors import InputError
from seedlens.explain.lrp import LRP

_BROADCASTS = {"lrp": False, "lrp-broadcast": True}


class TokenMap(NamedTuple):
    relevance: NDArray[np.floating[Any]]
    probabilities: NDArray[np.floating[Any]]


class TokenExplainer:
    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder
        self._lrp = LRP(encoder)

    @torch.inference_mode(False)
    def __call__(
        self, texts: Sequence[TokenIds], method: str, start_layer: int, targets: Sequence[int] | None = None
    ) -> list[TokenMap]:
        """One map per text, for its target class or else the predicted one."""
        self._check(texts, method, start_layer, targets)
        device, maps = self._encoder.device, {}
        for indices, batch in by_length(texts, device):
            wanted = None if targets is None else torch.tensor([int(targets[i]) for i in indices], device=device)
            logits, relevances = self._lrp(batch, wanted, start_layer, _BROADCASTS[method])
            for index, relevance, probabilities in zip(indices, relevances, logits.softmax(-1).cpu(), strict=True):
                # Copied out of torch's memory: small tensors that outlive a batch keep its large blocks from reuse.
                maps[index] = TokenMap(relevance.cpu().numpy().copy(), probabilities.numpy().copy())
        return [maps[index] for index in range(len(texts))]

    def _check(self, texts: Sequence[TokenIds], method: str, start_layer: int, targets: Sequence[int] | None) -> None:
        architecture, classes = self._encoder.architecture, self._encoder.classes
        if method not in _BROADCASTS:
            raise InputError(f"There is no method {method!r}. Choose one of: {', '.join(_BROADCASTS)}.")
        if not 0 <= start_layer < architecture.layers:
            raise InputError(
                f"start_layer is {start_layer}, but this model's layers are 0 to {architecture.layers - 1}."
            )
        if targets is not None and (len(targets) != len(texts) or not all(0 <= t < classes for t in targets)):
            raise InputError(f"targets must hold one class, from 0 to {classes - 1}, for each of {len(texts)} texts.")
        for index, ids in enumerate(texts):
            if np.ndim(ids) != 1:
                raise InputError("Give a list of token ids for each text, such as [[101, 2204, 102]].")
            if not 1 <= len(ids) <= architecture.max_tokens:
                raise InputError(f"Text {index} has {len(ids)} tokens. Give from 1 to {architecture.max_tokens}.")
            if min(ids) < 0 or max(ids) >= architecture.vocabulary:
                raise InputError(f"Text {index} has a token id that this model lacks. Use the model's own tokenizer.")
