"""What the stages share: their own random numbers, and the passing of frames."""

from __future__ import annotations

import zlib
from numbers import Integral

import numpy as np

from .errors import InputError
from .signals import SECOND, FrameInfo

_USUAL_PERIOD = 1 / 30
_SHORTEST_PERIOD = 1e-3
_LONGEST_PERIOD = 2.0


def generator(seed: int, stage: str) -> np.random.Generator:
    """A stage's own stream, the same whether the stages share a process or not."""
    if not isinstance(seed, Integral) or seed < 0:
        raise InputError(f'seed must be a whole number from 0 up, not {seed!r}')
    return np.random.default_rng([seed, zlib.crc32(stage.encode())])


def period(earlier: int, later: int) -> float:
    """Seconds between two frames, bounded so that a repeated stamp or a pause does no harm."""
    return min(max((later - earlier) / SECOND, _SHORTEST_PERIOD), _LONGEST_PERIOD)


class FrameClock:
    """Tells a stage how much time each frame covers, and when to start afresh."""

    def __init__(self) -> None:
        self._last: FrameInfo | None = None

    def tick(self, info: FrameInfo) -> tuple[float, bool]:
        """Seconds since the last frame, and whether what was learnt must be forgotten."""
        last, self._last = self._last, info
        # The number falls when the first stage has been restarted.
        if last is None or info.resets != last.resets or info.number < last.number:
            return _USUAL_PERIOD, True
        return period(last.stamp, info.stamp), False
