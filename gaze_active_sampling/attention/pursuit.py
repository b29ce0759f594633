"""A target's direction and speed, smoothed from noisy sightings."""

from __future__ import annotations

import math

from ..geometry.view import Angles

_SETTLING_TIME = 0.07  # s
_SPEED_TIME = 0.6  # s
_COASTING_TIME = 0.3  # s
_FASTEST = 1.5  # rad/s


def moved(origin: Angles, step: Angles, times: float) -> Angles:
    """origin + times × step. Plain floats are several times quicker than arrays of two."""
    return origin[0] + times * step[0], origin[1] + times * step[1]


class Pursuit:
    """An α–β filter in head-base angles."""

    def __init__(self, direction: Angles) -> None:
        self.direction = direction
        self.velocity = (0.0, 0.0)
        self._sighted = False

    def advance(self, seconds: float, base_turn: Angles) -> None:
        """Move on with the target, and against the base."""
        self.direction = moved(moved(self.direction, self.velocity, seconds), base_turn, -1)

    def correct(self, sighting: Angles, seconds: float) -> None:
        """The target was seen here."""
        if not self._sighted:
            self.direction, self._sighted = sighting, True
            return
        error = moved(sighting, self.direction, -1)
        self.direction = moved(self.direction, error, -math.expm1(-seconds / _SETTLING_TIME))
        gain = -math.expm1(-seconds / _SPEED_TIME) / max(seconds, 0.1)
        velocity = moved(self.velocity, error, gain)
        self.velocity = moved((0, 0), velocity, _FASTEST / max(math.hypot(*velocity), _FASTEST))

    def coast(self, seconds: float) -> None:
        """The target was not seen."""
        self.velocity = moved((0, 0), self.velocity, math.exp(-seconds / _COASTING_TIME))
