"""Inhibition of return: what has had its turn counts for less, for a while."""

from __future__ import annotations

from collections import deque

import numpy as np

from ..geometry.view import Angles

_DEPTH = 0.85
_MARKS = 8


class Inhibition:
    """Fading marks in head-base angles."""

    def __init__(self, fading_time: float) -> None:
        self._fading_time = fading_time
        self._marks: deque[tuple[float, ...]] = deque(maxlen=_MARKS)

    def mark(self, direction: Angles, radius: float, time: float) -> None:
        """Inhibit the surroundings of a direction."""
        self._marks.append((*direction, radius, time))

    def gain(self, directions: np.ndarray, time: float) -> np.ndarray:
        """What is left of the worth of each of (N, 2) directions."""
        if not self._marks:
            return np.ones(len(directions))
        pan, tilt, radius, since = np.array(self._marks).T
        distance = ((directions[:, :1] - pan) ** 2 + (directions[:, 1:] - tilt) ** 2) / radius**2
        closest = (distance**2 + (time - since) / self._fading_time).min(1)
        gain: np.ndarray = 1 - _DEPTH * np.exp(-closest)
        return gain
