"""The virtual head's motors, gears and encoders."""

from __future__ import annotations

import math

import numpy as np

from ..control.parameters import LimitParameters
from ..geometry.joint_history import JointHistory
from ..geometry.view import Angles, checked_angles
from ..signals import SECOND
from .parameters import VirtualHeadParameters

_TICK = SECOND // 200
_BASE_PERIOD = 20.0  # s


class Neck:
    """Two servos that go to a commanded position in a straight line, as far as they are able."""

    def __init__(self, params: VirtualHeadParameters, limits: LimitParameters) -> None:
        self._params = params
        self._speed = limits.max_speed * params.motor_strength
        self._acceleration = limits.max_acceleration
        self._position, self._velocity = list(params.start_pose), [0.0, 0.0]
        self._camera_side = list(params.start_pose)  # of the gears
        self._goal, self._pace = params.start_pose, [0.0, 0.0]
        self._reported_at = 0
        self.time = 0  # ns since the start
        self.poses = JointHistory()  # the camera's true pan and tilt in the scene
        self.poses.add(0, self.pose)
        self.joints = self._read_encoders()

    @property
    def pose(self) -> Angles:
        """Where the camera really points in the scene."""
        signs, (pan, tilt) = self._params.motor_signs, self._camera_side
        base = self._params.base_swing * math.sin(math.tau * self.time / SECOND / _BASE_PERIOD)
        return signs[0] * pan + base, signs[1] * tilt

    def command(self, position: Angles, duration: float) -> None:
        """Be at `position` in `duration` seconds."""
        self._goal = checked_angles(position, 'a command')
        distances = np.abs(np.subtract(self._goal, self._position))
        self._pace = (distances / max(duration, 1e-3)).tolist()

    def advance(self, time: int) -> None:
        """Move until `time`."""
        while self.time < time:
            step = min(_TICK, time - self.time)
            self.time += step
            for axis in 0, 1:
                self._move(axis, step / SECOND)
            self.poses.add(self.time, self.pose)
            if self.time - self._reported_at >= self._params.encoder_period * SECOND - _TICK / 2:
                self._reported_at, self.joints = self.time, self._read_encoders()

    def _move(self, axis: int, seconds: float) -> None:
        error = self._goal[axis] - self._position[axis]
        speed = min(
            self._pace[axis],
            self._speed,
            abs(error) / max(self._params.motor_lag, seconds),
            math.sqrt(1.8 * self._acceleration * abs(error)),  # brakes in time
        )
        velocity, change = self._velocity[axis], self._acceleration * seconds
        velocity = min(max(math.copysign(speed, error), velocity - change), velocity + change)
        self._velocity[axis] = velocity
        self._position[axis] += velocity * seconds
        position, play = self._position[axis], self._params.backlash / 2
        self._camera_side[axis] = min(
            max(self._camera_side[axis], position - play), position + play
        )

    def _read_encoders(self) -> Angles:
        step = self._params.encoder_step
        pan, tilt = (round(p / step) * step if step else p for p in self._position)
        return pan, tilt
