"""Turns a wish to look somewhere into steps that respect the head's limits."""

from __future__ import annotations

import math

from ..geometry.joints import JointParameters
from ..geometry.view import Angles
from ..signals import Command
from .parameters import LimitParameters

_HOMING_SPEED = 0.3  # rad/s, for a head that is outside its limits
_LONGEST_STEP = 0.25  # s of travel that one command may ask for, however slow the camera
_SHORTEST_DURATION = 0.04  # s
_SLOWEST = 0.06  # rad/s; flir_ptu ignores a speed below its minimum and keeps the last one
_MARGIN = 0.999  # keeps rounding, here and in the driver, on the right side of a limit


class _Axis:
    """One joint's reference: a position and a speed that only ever change within the limits."""

    def __init__(self, bounds: tuple[float, float], limits: LimitParameters) -> None:
        self.low, self.high = bounds
        self._speed = limits.max_speed * _MARGIN
        self._acceleration = limits.max_acceleration * _MARGIN
        self.position = self.velocity = 0.0

    def clip(self, position: float) -> float:
        return min(max(position, self.low), self.high)

    def speed_limit(self, position: float) -> float:
        # A joint that rests on its limit reads a little beyond it now and then.
        outside = abs(position - self.clip(position)) > 0.02
        return min(self._speed, _HOMING_SPEED) if outside else self._speed

    def step(self, goal: float, goal_velocity: float, seconds: float, mean_seconds: float) -> None:
        acceleration, position = self._acceleration, self.position
        if goal != self.clip(goal):
            goal, goal_velocity = self.clip(goal), 0.0
        error = goal - goal_velocity * seconds - position
        closing = min(_stoppable(abs(error), acceleration, seconds / 2), abs(error) / seconds)
        wish = goal_velocity + math.copysign(closing, error)

        # Frames come unevenly, so only half the acceleration is sure to be there for braking.
        top = self.speed_limit(position) * min(1.0, _LONGEST_STEP / seconds)
        up = min(top, _stoppable(self.high - position, acceleration / 2, seconds))
        down = min(top, _stoppable(position - self.low, acceleration / 2, seconds))
        change = acceleration * min(seconds, mean_seconds)
        wish = min(max(wish, -down), up)
        self.velocity = min(max(wish, self.velocity - change), self.velocity + change)
        lowest, highest = min(self.low, position), max(self.high, position)
        self.position = min(max(position + self.velocity * seconds, lowest), highest)


def _stoppable(distance: float, acceleration: float, seconds: float) -> float:
    """The speed that can be kept for `seconds` and then braked, all within `distance`."""
    lag = acceleration * seconds
    return math.sqrt(lag * lag + 2 * acceleration * max(distance, 0.0)) - lag


class Trajectory:
    """Saccades and pursuit. No sequence of calls gives commands that pass a limit.

    It takes pan and tilt, and gives commands in the driver's joint values.
    """

    def __init__(self, joints: JointParameters, limits: LimitParameters) -> None:
        self._joints = joints
        self._axes = _Axis(limits.pan_limits, limits), _Axis(limits.tilt_limits, limits)
        self._last_seconds: float | None = None
        corners = zip(limits.pan_limits, limits.tilt_limits, strict=True)
        pans, tilts = zip(*map(joints.to_angles, corners), strict=True)
        self.reach: tuple[Angles, Angles] = (min(pans), min(tilts)), (max(pans), max(tilts))

    @property
    def reference(self) -> Angles:
        """The pan and tilt that the last step led to."""
        return self._joints.to_angles((self._axes[0].position, self._axes[1].position))

    def release(self) -> None:
        """The head has been left alone: the next step starts from wherever it is, at rest."""
        self._last_seconds = None

    def step(self, goal: Angles, velocity: Angles, measured: Angles, seconds: float) -> Command:
        """Advance by `seconds` towards a goal that moves at `velocity`."""
        at = self._joints.to_joints(measured)
        if self._last_seconds is None:
            self._last_seconds = seconds
            for axis, position in zip(self._axes, at, strict=True):
                axis.position, axis.velocity = position, 0.0
        mean_seconds, self._last_seconds = (seconds + self._last_seconds) / 2, seconds

        duration = min(max(seconds, _SHORTEST_DURATION), _LONGEST_STEP)
        goals, signs = self._joints.to_joints(goal), self._joints.joint_signs
        distances = []
        for i, axis in enumerate(self._axes):
            axis.step(goals[i], signs[i] * velocity[i], seconds, mean_seconds)
            # A head that lags gets the time it needs, or its driver would rush to catch up.
            distances.append(abs(axis.clip(axis.position) - at[i]))
            duration = max(duration, distances[i] / axis.speed_limit(at[i]))
        pan, tilt = self._axes
        slowest = min(_SLOWEST, pan.speed_limit(at[0]))
        return Command(
            position=(pan.clip(pan.position), tilt.clip(tilt.position)),
            duration=duration,
            speed=(max(distances[0] / duration, slowest), max(distances[1] / duration, slowest)),
            setpoint=(pan.position, tilt.position),
        )
