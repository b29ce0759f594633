"""Frames that bring nothing new, as those of a resting camera between two measurements do."""

from __future__ import annotations

import numpy as np

from ..signals import FrameInfo

_LONGEST = 0.07  # s; a map that never changes must still be learnt from


class Repeats:
    """Lets a stage pass over a map that equals the last, and keeps count of the time."""

    def __init__(self) -> None:
        self._last: tuple[object, ...] = ()
        self._seconds = 0.0

    def time_to_take(self, values: np.ndarray, info: FrameInfo, seconds: float) -> float | None:
        """None for a repeat, and else the seconds since the last map that was taken."""
        self._seconds += seconds
        latest = values.tobytes(), info.view, info.base_turn, info.clear
        if latest == self._last and self._seconds < _LONGEST:
            return None
        self._last, seconds, self._seconds = latest, self._seconds, 0.0
        return seconds
