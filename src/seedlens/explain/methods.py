"""Explanation methods by name, on token ids."""

from collections.abc import Sequence
from copy import deepcopy
from functools import cached_property, partial

import numpy as np
import torch

from seedlens.errors import InputError
from seedlens.explain.attention import rollout
from seedlens.explain.attnlrp import AttnLRP
from seedlens.explain.batches import Method, TokenMap, apply
from seedlens.explain.custom import REGISTERED, VectorModel, run_registered
from seedlens.explain.gradients import gradient_x_input, integrated_gradients
from seedlens.explain.lrp import LRP
from seedlens.explain.names import METHODS
from seedlens.explain.occlusion import occlusion
from seedlens.models.batch import TokenIds
from seedlens.models.encoder import Encoder


class TokenExplainer:
    def __init__(self, encoder: Encoder, mask_id: int | None = None) -> None:
        self._encoder, self._mask_id = encoder.requires_grad_(False), mask_id

    @torch.inference_mode(False)
    def __call__(
        self, texts: Sequence[TokenIds], method: str, start_layer: int, targets: Sequence[int] | None = None
    ) -> list[TokenMap]:
        """One map per text, for its target class or else the predicted one. No value is NaN or infinite."""
        self._check(texts, method, start_layer, targets)
        maps = apply(self._method(method, start_layer), texts, targets, self._encoder.device)
        for index, found in enumerate(maps):
            if not _is_finite(found):
                wanted = None if targets is None else [targets[index]]
                in_float64 = self._in_float64._method(method, start_layer)
                (maps[index],) = apply(in_float64, [texts[index]], wanted, self._encoder.device)
                if not _is_finite(maps[index]):
                    raise InputError(f"{method} gives NaN or infinity on text {index}. Check the model's weights.")
        return maps

    @cached_property
    def _lrp(self) -> LRP:
        return LRP(self._encoder)

    @cached_property
    def _in_float64(self) -> TokenExplainer:
        return TokenExplainer(deepcopy(self._encoder).double(), self._mask_id)

    def _method(self, name: str, start_layer: int) -> Method:
        encoder = self._encoder
        if name in REGISTERED:
            return partial(run_registered, name, VectorModel(encoder, self._mask_id))
        if name in ("lrp", "lrp-broadcast"):
            return partial(self._lrp, start_layer=start_layer, broadcast=name == "lrp-broadcast")
        if name == "attnlrp":
            return AttnLRP(encoder)
        if name in ("rollout", "gradient-x-input"):
            return partial(rollout if name == "rollout" else gradient_x_input, encoder)
        if self._mask_id is None:
            raise InputError(f"{name} needs a mask token, and this model's tokenizer has none. Use another method.")
        return partial(occlusion if name == "occlusion" else integrated_gradients, encoder, self._mask_id)

    def _check(self, texts: Sequence[TokenIds], method: str, start_layer: int, targets: Sequence[int] | None) -> None:
        architecture, classes = self._encoder.architecture, self._encoder.classes
        if method not in (known := [*METHODS, *REGISTERED]):
            raise InputError(f"There is no method {method!r}. Choose one of: {', '.join(known)}.")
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


def _is_finite(found: TokenMap) -> bool:
    return all(np.isfinite(values).all() for values in found)
