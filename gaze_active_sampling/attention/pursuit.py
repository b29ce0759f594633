"""A target's direction and speed, smoothed from noisy sightings."""

from __future__ import annotations

import math

import numpy as np

_SETTLING_TIME = 0.07  # s
_SPEED_TIME = 0.6  # s
_COASTING_TIME = 0.3  # s
_FASTEST = 1.0  # rad/s; a sighting that implies more is another target


class Pursuit:
    """An α–β filter in head-base angles."""

    def __init__(self, direction: np.ndarray) -> None:
        self.direction = direction
        self.velocity = np.zeros(2)
        self._sighted = False

    def advance(self, seconds: float, base_turn: np.ndarray) -> None:
        """Move on with the target, and against the base."""
        self.direction = self.direction + self.velocity * seconds - base_turn

    def correct(self, sighting: np.ndarray, seconds: float) -> None:
        """The target was seen here."""
        error = sighting - self.direction
        if not self._sighted:
            self.direction, self._sighted = sighting, True
            return
        self.direction = self.direction - error * math.expm1(-seconds / _SETTLING_TIME)
        velocity = self.velocity + error * (-math.expm1(-seconds / _SPEED_TIME) / max(seconds, 0.1))
        self.velocity = velocity * (_FASTEST / max(math.hypot(*velocity.tolist()), _FASTEST))

    def coast(self, seconds: float) -> None:
        """The target was not seen."""
        self.velocity = self.velocity * math.exp(-seconds / _COASTING_TIME)
