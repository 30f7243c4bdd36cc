"""Explain token ids by any method, built in or a user's."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
import torch

from seedlens.errors import InputError
from seedlens.explain.batches import BatchMethod, Setup, TokenMap, against_others, apply, one_hot
from seedlens.explain.custom import REGISTERED, run_registered
from seedlens.explain.gradients import Gradients
from seedlens.explain.registry import builtin_methods, reading_of
from seedlens.models.batch import TokenIds
from seedlens.models.classifier import Classifier
from seedlens.models.pieces import frame_of


class Way(NamedTuple):
    """A method with its settings."""

    method: str
    start_layer: int
    contrast: bool


class TokenExplainer:
    """Checks what it is asked, and gives one model's maps over tokens."""

    def __init__(self, classifier: Classifier) -> None:
        self._classifier = classifier
        self._network = classifier.network.requires_grad_(False)
        self._mask_id = classifier.tokenizer.token_to_id(classifier.mask_token) if classifier.mask_token else None
        self._frame = frame_of(classifier.tokenizer)
        self._prepared: dict[Way, BatchMethod] = {}

    def __call__(
        self,
        texts: Sequence[TokenIds],
        method: str,
        start_layer: int,
        targets: Sequence[int] | None = None,
        contrast: bool = False,
    ) -> list[TokenMap]:
        """One map per text, for its target class or else the predicted one. No value is NaN or infinite.

        With `contrast`, a signed method explains that class's logit less the mean of the others, if they are rivals.
        """
        (maps,) = self.in_several_ways(texts, [Way(method, start_layer, contrast)], targets)
        return maps

    @torch.inference_mode(False)
    def in_several_ways(
        self, texts: Sequence[TokenIds], ways: Sequence[Way], targets: Sequence[int] | None = None
    ) -> list[list[TokenMap]]:
        """The maps of each way in turn. Those that can share a forward pass do."""
        setups = {way: self._setup(way) for way in ways}
        self._check_texts(texts, targets)
        readings = {way: read(setups[way]) for way in ways if (read := reading_of(way.method))}
        found: dict[Way, list[TokenMap]] = {}
        if len(readings) > 1:
            together = apply(Gradients(self._network, list(readings.values())), self._network, texts, targets)
            for row, way in enumerate(readings):
                found[way] = [TokenMap(maps[row], logits) for maps, logits in together]
        for way in ways:
            if way not in found:
                found[way] = apply(self._method(way), self._network, texts, targets)
            self._redo_overflows(found[way], texts, way, targets)
        return [found[way] for way in ways]

    def _redo_overflows(
        self, maps: list[TokenMap], texts: Sequence[TokenIds], way: Way, targets: Sequence[int] | None
    ) -> None:
        for index, found in enumerate(maps):
            if _is_finite(found):
                continue
            wanted = None if targets is None else [targets[index]]
            exact = self._in_float64
            (maps[index],) = apply(exact._method(way), exact._network, [texts[index]], wanted)
            if not _is_finite(maps[index]):
                raise InputError(f"{way.method} gives NaN or infinity on text {index}. Check the model's weights.")

    @cached_property
    def _in_float64(self) -> TokenExplainer:
        return TokenExplainer(replace(self._classifier, network=deepcopy(self._network).double()))

    def _setup(self, way: Way) -> Setup:
        """What the method gets, once sure that it can take it."""
        setup = Setup(self._network, self._mask_id, self._frame, way.start_layer, one_hot)
        if way.method in REGISTERED:
            return setup
        if way.method not in builtin_methods():
            known = ", ".join([*builtin_methods(), *REGISTERED])
            raise InputError(f"There is no method {way.method!r}. Choose one of: {known}.")
        method = builtin_methods()[way.method]
        layers = self._network.architecture.layers
        if method.uses_start_layer and not 0 <= way.start_layer < layers:
            raise InputError(f"start_layer is {way.start_layer}, but this model's layers are 0 to {layers - 1}.")
        has_rivals = not self._classifier.multi_label
        return setup._replace(toward=against_others) if way.contrast and method.signed and has_rivals else setup

    def _method(self, way: Way) -> BatchMethod:
        if way.method in REGISTERED:
            return partial(run_registered, way.method, self._setup(way))
        if way not in self._prepared:
            # Only the latest is kept, since one can hold as much memory as the model.
            self._prepared.clear()
            self._prepared[way] = builtin_methods()[way.method].prepare(self._setup(way))
        return self._prepared[way]

    def _check_texts(self, texts: Sequence[TokenIds], targets: Sequence[int] | None) -> None:
        network = self._network
        classes = network.classes
        if targets is not None and (
            np.shape(targets) != (len(texts),) or not all(t in range(classes) for t in targets)
        ):
            raise InputError(f"targets must hold one class, from 0 to {classes - 1}, for each of {len(texts)} texts.")
        for index, ids in enumerate(texts):
            if np.ndim(ids) != 1 or (len(ids) and np.asarray(ids).dtype.kind not in "iu"):
                raise InputError("Give a list of token ids for each text, such as [[101, 2204, 102]].")
            if not 1 <= len(ids) <= network.max_tokens:
                raise InputError(f"Text {index} has {len(ids)} tokens. Give from 1 to {network.max_tokens}.")
            if min(ids) < 0 or max(ids) >= network.architecture.vocabulary:
                raise InputError(f"Text {index} has a token id that this model lacks. Use the model's own tokenizer.")


def _is_finite(found: TokenMap) -> bool:
    return bool(np.isfinite(found.relevance).all() and np.isfinite(found.logits).all())
