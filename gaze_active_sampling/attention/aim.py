"""Where the head is sent: after the gaze's target, but deaf to its small, quick moves."""

from __future__ import annotations

import math

from ..geometry.view import Angles
from .directions import moved, turn_between
from .requests import Request
from .targets import Target

_SACCADE = 1.5  # FOA; the head turns at once to a new target that is further away
# For pan and for tilt. A walker's swinging legs move the target up and down, so tilt is the lazier.
_TOLERANCES = 2.0, 6.0  # times the scatter of the target's sightings
_LEAST_TOLERANCE = 0.03  # FOA
_SLOWEST, _QUICKEST = (3.0, 0.3), (9.0, 4.0)  # rad/s; bandwidth within the tolerance, and beyond
_LEARNING = 1.0, 0.5  # of the speed; 1 is critically damped
_COASTING_TIME = 4.0  # s
_SPEED_TIME = 0.15  # s
_LARGEST_STEP = 0.15  # rad; a direction from outside that moves further in a frame has jumped


class HeadAim:
    """A damped filter on the target, whose bandwidth grows as its error outgrows the noise."""

    def __init__(self, direction: Angles) -> None:
        self.direction, self.velocity = direction, (0.0, 0.0)
        self._target: Target | Request | None = None
        self._noise = 0.0
        self._landing = False  # in a saccade to a target that has not been sighted yet

    def follow(self, target: Target, seconds: float, foa: float) -> None:
        """Take the gaze's target in the next frame."""
        coasting_time = _COASTING_TIME if target.patience > 0 else _SPEED_TIME
        ahead = moved(self.direction, self.velocity, seconds)
        errors = turn_between(ahead, target.direction)
        last, self._target = self._target, target
        if target is not last:
            self._landing = False
        self._landing |= math.hypot(*errors) > _SACCADE * foa and not (
            target is last and target.placed
        )
        if self._landing or not target.worth:
            self._landing = not target.placed
            self.direction, self.velocity = target.direction, (target.velocity[0], 0.0)
            return
        # A new target is taken to be as noisy as the last until it shows otherwise.
        self._noise = max(target.noise, self._noise * math.exp(-seconds))
        direction, velocity = [], []
        for axis, error in enumerate(errors):
            tolerance = _TOLERANCES[axis] * self._noise + _LEAST_TOLERANCE * foa
            large = error**2 / (error**2 + tolerance**2)
            bandwidth = _SLOWEST[axis] + large * (_QUICKEST[axis] - _SLOWEST[axis])
            kept = math.exp(-bandwidth * seconds)
            direction.append(ahead[axis] + (1 - kept**2) * error)
            learnt = self.velocity[axis] + _LEARNING[axis] * (1 - kept) ** 2 * error / seconds
            coasts = axis or not target.sighted
            velocity.append(learnt * math.exp(-seconds / coasting_time * coasts))
        self.direction, self.velocity = (direction[0], direction[1]), (velocity[0], velocity[1])

    def obey(self, request: Request, seconds: float) -> None:
        """Take a direction from outside, which is exact, and learn how fast it moves."""
        step = turn_between(self.direction, request.direction)
        if request is not self._target or math.hypot(*step) > _LARGEST_STEP:
            self.velocity = 0.0, 0.0
        else:
            surplus = moved(step, self.velocity, -seconds)
            self.velocity = moved(self.velocity, surplus, 1 / (seconds + _SPEED_TIME))
        self.direction, self._target = request.direction, request
