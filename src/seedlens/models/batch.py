"""Packed batches: the tokens of several texts end to end, with no padding."""

from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np
import torch
from torch import Tensor

TokenIds = Sequence[int]

# Small enough for the processor's cache on a CPU, and for LRP at base size on an 8 GB GPU.
_TOKENS_PER_BATCH = {"cpu": 768, "cuda": 4096}


class Batch:
    """Row t of every activation belongs to token `ids[t]`."""

    def __init__(self, texts: Sequence[TokenIds], device: torch.device) -> None:
        lengths = [len(text) for text in texts]
        self.ids = torch.as_tensor(np.concatenate(texts), dtype=torch.long, device=device)
        self.positions = torch.as_tensor(np.concatenate([np.arange(n) for n in lengths]), device=device)
        self.lengths = torch.tensor(lengths, device=device)
        self.first_rows = self.lengths.cumsum(0) - self.lengths
        # Neighbours of one length form a run, whose attention is a single batched product.
        self.runs = [(len(list(run)), length) for length, run in groupby(lengths)]

    def by_run(self, rows: Tensor) -> list[Tensor]:
        """Views of shape (texts, tokens, features), from one row per token or one per text."""
        per_token = len(rows) == len(self.ids)
        parts = rows.split([texts * length if per_token else texts for texts, length in self.runs])
        return [part.unflatten(0, (texts, -1)) for part, (texts, _) in zip(parts, self.runs, strict=True)]


def by_length(texts: Sequence[TokenIds], device: torch.device) -> Iterator[tuple[list[int], Batch]]:
    """Batches for inference. Never for training, whose order is under study."""
    return in_order(texts, sorted(range(len(texts)), key=lambda index: -len(texts[index])), device)


def in_order(texts: Sequence[TokenIds], order: list[int], device: torch.device) -> Iterator[tuple[list[int], Batch]]:
    """The texts that `order` lists, in batches of bounded size, with the index of each text."""
    chosen: list[int] = []
    tokens = 0
    for index in order:
        if chosen and tokens + len(texts[index]) > _TOKENS_PER_BATCH[device.type]:
            yield chosen, Batch([texts[i] for i in chosen], device)
            chosen = []
            tokens = 0
        chosen.append(index)
        tokens += len(texts[index])
    if chosen:
        yield chosen, Batch([texts[i] for i in chosen], device)
