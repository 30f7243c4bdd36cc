"""An alarm for a stream of scores that stops resembling a reference sample.

Each score is ranked among all before it, and bets are placed on ranks being low or high. While nothing changes, every
rank is equally likely, so the total wealth is a martingale. By Ville's inequality the chance that it ever reaches
`1 / rate` is at most `rate`, however long the stream and however small the reference.
"""

from bisect import bisect_left, bisect_right, insort
from collections.abc import Iterable

import numpy as np

_STAKES = np.array([-1, -0.6, -0.25, 0.25, 0.6, 1])
# A change may begin anywhere, so new bets start at every score. Half of the wealth has been staked after this many.
_HALF_STAKED = 200


class DriftAlarm:
    def __init__(self, reference: Iterable[float], false_alarm_rate: float) -> None:
        self._scores = sorted(reference)
        self._rate = false_alarm_rate
        self._bets = np.zeros(len(_STAKES))
        self._unstaked = 1.0
        self.seen = 0
        self.direction = 0  # once the alarm is raised: -1 if scores fell, and 1 if they rose

    def add(self, score: float) -> bool:
        """Take the stream's next score, and say whether the alarm is raised. Once raised, it stays so."""
        self.seen += 1
        if not self.direction:
            # With ties at their middle rank, this has mean 0 exactly.
            below = bisect_left(self._scores, score)
            up_to = bisect_right(self._scores, score)
            rank = (below + up_to + 1) / (len(self._scores) + 1) - 1
            insort(self._scores, score)
            unstaked = _HALF_STAKED / (_HALF_STAKED + self.seen)
            self._bets = (self._bets + (self._unstaked - unstaked) / len(_STAKES)) * (1 + _STAKES * rank)
            self._unstaked = unstaked
            if self._bets.sum() + unstaked >= 1 / self._rate:
                self.direction = int(np.sign(_STAKES[self._bets.argmax()]))
        return bool(self.direction)
