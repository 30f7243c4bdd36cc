"""Explain token ids by any method, built in or a user's."""

from collections.abc import Sequence
from copy import deepcopy
from functools import cached_property, partial

import numpy as np
import torch

from seedlens.errors import InputError
from seedlens.explain.batches import BatchMethod, Setup, TokenMap, apply
from seedlens.explain.custom import REGISTERED, run_registered
from seedlens.explain.registry import Method, builtin_methods
from seedlens.models.batch import TokenIds
from seedlens.models.encoder import Encoder


class TokenExplainer:
    """Checks what it is asked, and gives one model's maps over tokens."""

    def __init__(self, encoder: Encoder, mask_id: int | None = None) -> None:
        self._encoder = encoder.requires_grad_(False)
        self._mask_id = mask_id
        self._prepared: dict[tuple[str, int], BatchMethod] = {}

    @torch.inference_mode(False)
    def __call__(
        self, texts: Sequence[TokenIds], method: str, start_layer: int, targets: Sequence[int] | None = None
    ) -> list[TokenMap]:
        """One map per text, for its target class or else the predicted one. No value is NaN or infinite."""
        explain = self._method(method, start_layer)
        self._check_texts(texts, targets)
        maps = apply(explain, texts, targets, self._encoder.device)
        for index, found in enumerate(maps):
            if _is_finite(found):
                continue
            wanted = None if targets is None else [targets[index]]
            in_float64 = self._in_float64._method(method, start_layer)
            (maps[index],) = apply(in_float64, [texts[index]], wanted, self._encoder.device)
            if not _is_finite(maps[index]):
                raise InputError(f"{method} gives NaN or infinity on text {index}. Check the model's weights.")
        return maps

    @cached_property
    def _in_float64(self) -> TokenExplainer:
        return TokenExplainer(deepcopy(self._encoder).double(), self._mask_id)

    def _method(self, name: str, start_layer: int) -> BatchMethod:
        setup = Setup(self._encoder, self._mask_id, start_layer)
        if name in REGISTERED:
            return partial(run_registered, name, setup)
        if name not in builtin_methods():
            known = ", ".join([*builtin_methods(), *REGISTERED])
            raise InputError(f"There is no method {name!r}. Choose one of: {known}.")
        method = builtin_methods()[name]
        _check_needs(method, setup)
        if (name, start_layer) not in self._prepared:
            # Only the latest is kept, since one can hold as much memory as the model.
            self._prepared.clear()
            self._prepared[name, start_layer] = method.prepare(setup)
        return self._prepared[name, start_layer]

    def _check_texts(self, texts: Sequence[TokenIds], targets: Sequence[int] | None) -> None:
        architecture = self._encoder.architecture
        classes = self._encoder.classes
        if targets is not None and (len(targets) != len(texts) or not all(0 <= t < classes for t in targets)):
            raise InputError(f"targets must hold one class, from 0 to {classes - 1}, for each of {len(texts)} texts.")
        for index, ids in enumerate(texts):
            if np.ndim(ids) != 1:
                raise InputError("Give a list of token ids for each text, such as [[101, 2204, 102]].")
            if not 1 <= len(ids) <= architecture.max_tokens:
                raise InputError(f"Text {index} has {len(ids)} tokens. Give from 1 to {architecture.max_tokens}.")
            if min(ids) < 0 or max(ids) >= architecture.vocabulary:
                raise InputError(f"Text {index} has a token id that this model lacks. Use the model's own tokenizer.")


def _check_needs(method: Method, setup: Setup) -> None:
    layers = setup.encoder.architecture.layers
    if method.uses_start_layer and not 0 <= setup.start_layer < layers:
        raise InputError(f"start_layer is {setup.start_layer}, but this model's layers are 0 to {layers - 1}.")
    if method.needs_mask_token and setup.mask_id is None:
        raise InputError(f"{method.name} needs a mask token, and this model's tokenizer has none. Use another method.")


def _is_finite(found: TokenMap) -> bool:
    return bool(np.isfinite(found.relevance).all() and np.isfinite(found.logits).all())
