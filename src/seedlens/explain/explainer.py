"""The Python interface: explain one classifier's decisions on any text."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from os import PathLike, fspath
from typing import Any, Self

import numpy as np
import torch
from numpy.typing import NDArray

from seedlens.corpus.clean import Cleaning
from seedlens.encoder.classifier import Classifier
from seedlens.encoder.device import choose_device
from seedlens.encoder.exchange import import_classifier
from seedlens.errors import InputError
from seedlens.explain.words import WordExplainer


@dataclass(frozen=True, eq=False)
class Explanation:
    """Why `text` was given `label`. `relevance` is raw, and NaN for words that the model never saw."""

    text: str
    words: list[str]
    spans: list[tuple[int, int]]
    relevance: NDArray[np.float64]
    label: str
    probability: float


class Explainer:
    def __init__(self, classifier: Classifier, language: str) -> None:
        self.labels = classifier.labels
        self.language = language
        self._cleaning = None if classifier.cleaning is None else Cleaning(**classifier.cleaning)
        self._explain = WordExplainer(classifier)

    @classmethod
    @torch.inference_mode(False)
    def from_pretrained(
        cls,
        name_or_folder: str | PathLike[str],
        language: str | None = None,
        device: str | torch.device = "auto",
        dtype: torch.dtype = torch.float32,
    ) -> Self:
        """Load a fine-tuned classifier from a folder or the Hugging Face hub.

        `language` is a spaCy code that says how to split words. It defaults to that of the study which exported
        the model, and otherwise to spaCy's multilingual rules.
        """
        if dtype not in (torch.float32, torch.float64):
            raise InputError(f"LRP divides by values near zero, which {dtype} cannot hold. Use float32 or float64.")
        chosen = choose_device(device)
        classifier, stored_language = import_classifier(fspath(name_or_folder), dtype)
        classifier.encoder.to(chosen)
        return cls(classifier, language or stored_language or "xx")

    def explain(self, texts: str | Iterable[str], method: str = "lrp", start_layer: int = 1) -> list[Explanation]:
        """One explanation of the predicted class for each text. Spans index the texts as they were passed."""
        from seedlens.corpus.words import word_spans  # token_relevance works without spaCy

        texts = [texts] if isinstance(texts, str) else list(texts)
        for index, text in enumerate(texts):
            if not isinstance(text, str):
                raise InputError(f"Text {index} is {text!r}, not a string. Drop or fill missing texts first.")
        prepared = [self._cleaning(text) for text in texts] if self._cleaning else texts
        words = word_spans(prepared, self.language)
        maps = self._explain(prepared, words, method, start_layer)
        explanations = []
        for text, found, word_map in zip(texts, words, maps, strict=True):
            spans = [(a, b) for a, b in (self._cleaning.restore(text, found) if self._cleaning else found).tolist()]
            explanations.append(Explanation(text, [text[a:b] for a, b in spans], spans, *word_map))
        return explanations

    def token_relevance(
        self,
        input_ids: Sequence[Sequence[int]],
        method: str = "lrp",
        start_layer: int = 1,
        targets: Sequence[int] | None = None,
    ) -> list[NDArray[np.floating[Any]]]:
        """Raw relevance for each unpadded list of token ids, towards `targets` or else the predicted classes."""
        return [found.relevance for found in self._explain.tokens(input_ids, method, start_layer, targets)]
