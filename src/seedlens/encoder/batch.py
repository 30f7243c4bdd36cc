"""Packed batches: the tokens of several texts end to end, with no padding."""

from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np
import torch
from torch import Tensor

TokenIds = Sequence[int]

# Small enough for the processor's cache on a CPU, and for LRP at base size on an 8 GB GPU.
_TOKENS_PER_BATCH = {"cpu": 768, "cuda": 4096}
# One head's attention weights in a run. On a CPU, larger ones leave the cache and are allocated afresh each time.
_WEIGHTS_PER_RUN = {"cpu": 512**2, "cuda": 2**30}


class Batch:
    """Row t of every activation belongs to token `ids[t]`."""

    def __init__(self, texts: Sequence[TokenIds], device: torch.device) -> None:
        lengths = [len(text) for text in texts]
        self.ids = torch.as_tensor(np.concatenate(texts), dtype=torch.long, device=device)
        self.positions = torch.as_tensor(np.concatenate([np.arange(n) for n in lengths]), device=device)
        self.lengths = torch.tensor(lengths, device=device)
        self.first_rows = self.lengths.cumsum(0) - self.lengths
        # Neighbours of one length form a run, whose attention is a single batched product.
        self.runs: list[tuple[int, int]] = []  # each as (texts, length)
        for length, neighbours in groupby(lengths):
            count, most = len(list(neighbours)), max(1, _WEIGHTS_PER_RUN[device.type] // length**2)
            self.runs += [(min(most, count - done), length) for done in range(0, count, most)]

    def by_run(self, rows: Tensor) -> list[Tensor]:
        """Views of shape (texts, tokens, features), from one row per token or one per text."""
        per_token = len(rows) == len(self.ids)
        parts = rows.split([texts * length if per_token else texts for texts, length in self.runs])
        return [part.unflatten(0, (texts, -1)) for part, (texts, _) in zip(parts, self.runs, strict=True)]


def by_length(texts: Sequence[TokenIds], device: torch.device) -> Iterator[tuple[list[int], Batch]]:
    """Batches for inference, with the index of each text. Never for training, whose order is under study."""
    chosen: list[int] = []
    tokens = 0
    for index in sorted(range(len(texts)), key=lambda index: -len(texts[index])):
        if chosen and tokens + len(texts[index]) > _TOKENS_PER_BATCH[device.type]:
            yield chosen, Batch([texts[i] for i in chosen], device)
            chosen, tokens = [], 0
        chosen.append(index)
        tokens += len(texts[index])
    if chosen:
        yield chosen, Batch([texts[i] for i in chosen], device)
