"""The virtual head's driver, motors, gears and encoders."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Sequence

from ..control.drivers import Waypoint
from ..control.parameters import LimitParameters
from ..control.trajectory import clip
from ..geometry.joint_history import JointHistory
from ..geometry.view import Angles, checked_angles
from ..signals import SECOND
from .parameters import VirtualHeadParameters

_TICK = SECOND // 200
_BASE_PERIOD = 20.0  # s


class Neck:
    """Two servos that follow a path or a velocity, as far as they are able.

    A velocity stays in force until the next command, and nothing stops it at the limits.
    """

    def __init__(self, params: VirtualHeadParameters, limits: LimitParameters) -> None:
        self._params = params
        self._speed = limits.max_speed * params.motor_strength
        self._acceleration = limits.max_acceleration
        self._position, self._velocity = list(params.start_pose), [0.0, 0.0]
        self._camera_side = list(params.start_pose)  # of the gears
        self.reference = (
            params.start_pose[0],
            params.start_pose[1] - params.sag,
        )  # the servos' input
        self._path: list[Waypoint] = []  # by the seconds since the start
        self._drift = 0.0, 0.0  # the commanded velocity
        self._on_the_way: deque[tuple[int, Sequence[Waypoint], Angles]] = deque()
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

    def follow(self, path: Sequence[Waypoint]) -> None:
        """Go through the waypoints in straight lines, and stay at the last."""
        self._send([(time, checked_angles(at, 'a command')) for time, at in path], (0.0, 0.0))

    def turn(self, velocity: Angles) -> None:
        """Turn at `velocity` until the next command."""
        self._send([], checked_angles(velocity, 'a command'))

    def advance(self, time: int) -> None:
        """Move until `time`."""
        while self.time < time:
            while self._on_the_way and self._on_the_way[0][0] <= self.time:
                self._begin(*self._on_the_way.popleft()[1:])
            step = min(_TICK, time - self.time)
            self.time += step
            before, self.reference = self.reference, self._next_reference()
            for axis in 0, 1:
                self._move(axis, self.reference[axis] - before[axis], step / SECOND)
            self.poses.add(self.time, self.pose)
            if self.time - self._reported_at >= self._params.encoder_period * SECOND - _TICK / 2:
                self._reported_at, self.joints = self.time, self._read_encoders()

    def _send(self, path: Sequence[Waypoint], velocity: Angles) -> None:
        arrival = self.time + round(self._params.command_delay * SECOND)
        self._on_the_way.append((arrival, path, velocity))

    def _begin(self, path: Sequence[Waypoint], velocity: Angles) -> None:
        now, gain = self.time / SECOND, self._params.velocity_gain
        self._drift = gain * velocity[0], gain * velocity[1]
        self._path = [(now + time, at) for time, at in path]
        if path and path[0][0] > 0:
            measured = self._position[0], self._position[1]
            start = measured if self._params.trajectory_controller else self.reference
            self._path.insert(0, (now, start))

    def _next_reference(self) -> Angles:
        path, now = self._path, self.time / SECOND
        if not path:
            return self._position[0], self._position[1] - self._params.sag
        while len(path) > 1 and path[1][0] <= now:
            del path[0]
        if len(path) == 1:
            return path[0][1]
        (then, start), (later, end) = path[:2]
        share = (now - then) / (later - then)
        return start[0] + share * (end[0] - start[0]), start[1] + share * (end[1] - start[1])

    def _move(self, axis: int, travel: float, seconds: float) -> None:
        params, velocity = self._params, self._velocity[axis]
        if self._path:
            error = self.reference[axis] + params.sag * axis - self._position[axis]
            speed = abs(error) / max(params.motor_lag, seconds)
            # No faster than lets it stop where the reference could.
            braking = math.sqrt(1.8 * self._acceleration * abs(error) + (travel / seconds) ** 2)
            wish = math.copysign(min(speed, braking), error)
        else:
            wish = velocity + (self._drift[axis] - velocity) * seconds / max(
                params.motor_lag, seconds
            )
        change = self._acceleration * seconds
        velocity = clip(clip(wish, -self._speed, self._speed), velocity - change, velocity + change)
        self._velocity[axis] = velocity
        self._position[axis] += velocity * seconds
        position, play = self._position[axis], params.backlash / 2
        self._camera_side[axis] = clip(self._camera_side[axis], position - play, position + play)

    def _read_encoders(self) -> Angles:
        step = self._params.encoder_step
        pan, tilt = (round(p / step) * step if step else p for p in self._position)
        return pan, tilt
