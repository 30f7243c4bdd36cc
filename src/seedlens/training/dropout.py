"""Dropout that draws from a stream of its own."""

import numpy as np
import torch
from torch import Tensor

_LEVELS = 2**16


class Dropout:
    """Decides each value with 16 random bits, so the rate is rounded to a multiple of 1/65536."""

    def __init__(self, rate: float, stream: np.random.SeedSequence, device: torch.device) -> None:
        self._threshold = min(round(rate * _LEVELS), _LEVELS - 1)
        self._scale = _LEVELS / (_LEVELS - self._threshold)
        self._bits = np.random.SFC64(stream)
        self._generator = torch.Generator(device).manual_seed(int(stream.generate_state(1)[0]))

    def __call__(self, x: Tensor) -> Tensor:
        if self._threshold == 0:
            return x
        if x.is_cpu:
            # Several times faster than torch's CPU generator, which spends a whole draw on each value.
            levels = self._bits.random_raw(-(-x.numel() // 4)).view(np.uint16)[: x.numel()]
            kept = torch.from_numpy(levels >= self._threshold).view(x.shape)
        else:
            draws = torch.randint(_LEVELS, x.shape, generator=self._generator, device=x.device, dtype=torch.int32)
            kept = draws >= self._threshold
        return x * kept.view(torch.uint8).to(x.dtype).mul_(self._scale)  # bytes convert faster than booleans
