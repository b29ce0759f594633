"""Leads both joints towards a goal, one command at a time, through the gate."""

from __future__ import annotations

import math
from collections import deque

from ..geometry.view import Angles
from ..signals import Command
from .dead_reckoning import DeadReckoning
from .drivers import GOAL_INTERVAL
from .feedback import Feedback
from .gate import LONGEST_STEP, SLACK, CommandGate
from .parameters import LimitParameters
from .trajectory import Rates, Trajectory, clip

_FIRST_STEP = 0.02  # s
_SHORTEST_STEP = 1e-4  # s
_SETTLING_TIME = 0.75  # s of silence after which the head may be anywhere
_LEASH_TIME = 0.3  # s at full speed by which a command may lead its joint
_RESERVE = 0.998  # share of the limits that is planned with, so that the gate rarely has to act
_PURSUIT = 0.05, 0.5  # rad/s; slower moves are lost in an encoder's steps, faster ones saturate
_LAG_RATE, _LONGEST_LAG = 0.04, 0.25  # s that the learnt lag may change in a second, and its most
_STOPS = 3  # a stop is repeated, in case one is lost


class PositionServo:
    """For heads that take positions. All positions and velocities are in joint values."""

    def __init__(self, limits: LimitParameters, feedback: Feedback) -> None:
        self.gate, self._feedback = CommandGate(limits), feedback
        self._paths = [Trajectory(0.0, 0.0, Rates(1.0, 1.0, 1.0)) for _ in range(2)]
        self._frames: deque[tuple[int, int]] = deque(maxlen=16)  # stamps and steady times
        self._time_scale = 1.0
        self._interval = GOAL_INTERVAL if limits.driver == 'follow_joint_trajectory' else 0.0
        self._trailing = 0.0  # s beyond `_lag`
        self.released = True  # the head may have been moved since the last command
        self.seconds = 0.0  # the time that the last step covered
        self.configure(limits)

    def configure(self, limits: LimitParameters) -> None:
        """Take new limits, from the next command on."""
        self.gate.limits = limits
        rates = limits.max_speed, limits.max_acceleration, limits.max_jerk
        for path, bounds in zip(self._paths, limits.bounds, strict=True):
            path.low, path.high = bounds
            path.rates = Rates(*(_RESERVE * rate for rate in rates))

    @property
    def commanded(self) -> Angles | None:
        """Where the joints should be by the commands so far."""
        return self.gate.setpoint

    def observe(self, taken: int, now: int) -> None:
        """A new reading has come, which was true at the time `taken`."""

    def give_up(self) -> None:
        """A joint is blocked, so it will not get to where it was sent."""

    def halt(self, now: int) -> Command | None:
        """What must be sent to hold the head. Each position ends at rest, so that is nothing."""
        return None

    def greet(self, now: int) -> Command | None:
        """The answer to the very first reading, which no other has borne out yet."""
        return self.gate.first(self._feedback.values, now)

    def ready(self, now: int, frame_period: float) -> bool:
        """Whether a command can follow now. After a pause, it starts from rest."""
        silence, gate = self.gate.silence(now), self.gate
        if 0 <= silence < max(self._interval, _SHORTEST_STEP):
            return False
        longest_gap = max(LONGEST_STEP + 1e-3, 2.5 * frame_period) + self._interval
        if not self.released and 0 < silence <= longest_gap:
            return True
        self.released |= silence > _SETTLING_TIME + 2 * frame_period
        origin = self._origin()
        if origin is None or not gate.restart(origin, now, min(abs(silence), _FIRST_STEP)):
            return False
        for path, position in zip(self._paths, origin, strict=True):
            path.restart(position)
        self.released = False
        return True

    def step(self, goal: Angles, velocity: Angles, pace: float, stamp: int, now: int) -> Command:
        """The next command. Call it only when `ready`."""
        self.seconds = min(self.gate.silence(now) * self._scale(stamp, now), LONGEST_STEP)
        self._learn_lag()
        for axis, path in enumerate(self._paths):
            aim = goal[axis] + velocity[axis] * (self._lag() + self._trailing)
            path.step(aim, velocity[axis], self.seconds, pace, self._top_speed(axis, aim))
        return self._admit(now)

    def _lag(self) -> float:
        """Seconds by which the head is known to be later than one frame behind its commands."""
        return self._interval

    def _learn_lag(self) -> None:
        """Follow the median time by which the pan trails its commands in a pursuit."""
        pan, feedback = self._paths[0], self._feedback
        if _PURSUIT[0] < abs(pan.velocity) < _PURSUIT[1] and feedback.period < _LONGEST_LAG:
            behind = (pan.position - feedback.values[0]) / pan.velocity - self._lag()
            change = math.copysign(_LAG_RATE * self.seconds, behind - self._trailing)
            self._trailing = clip(self._trailing + change, 0.0, _LONGEST_LAG)

    def _admit(self, now: int) -> Command:
        pan, tilt = self._paths
        command = self.gate.admit((pan.position, tilt.position), self._feedback.values, now)
        for axis, path in enumerate(self._paths):
            if abs(path.position - command.setpoint[axis]) > 1e-9:
                # The gate has the last word. Planning on from the wish would wind the path up.
                speed = abs(self.gate.velocity[axis]) + path.rates.acceleration * self.seconds / 2
                path.position = command.setpoint[axis]
                path.velocity = clip(path.velocity, -speed, speed)
        return command

    def _origin(self) -> Angles | None:
        """Where to start from: the last setpoint, unless the joints are clearly elsewhere."""
        last, feedback = self.gate.setpoint, self._feedback
        if not self.released:
            return last
        if not feedback.steady and not (last and math.dist(last, feedback.values) < SLACK):
            return None
        origin = list(feedback.values)
        for axis, path in enumerate(self._paths):
            # Starting from a joint that sags would lower it a little at every restart.
            if last and abs(origin[axis] - last[axis]) < SLACK:
                origin[axis] = last[axis]
            elif self.gate.outside(axis, origin[axis]) < SLACK:
                origin[axis] = clip(origin[axis], path.low, path.high)
        return origin[0], origin[1]

    def _top_speed(self, axis: int, goal: float) -> float:
        """Slow down as the command gets ahead of its joint: a freed joint would rush after it."""
        commanded, feedback, position = self.commanded, self._feedback, self._paths[axis].position
        assert commanded
        speed = self.gate.speed_limit(axis, position) * _RESERVE
        lead = commanded[axis] - feedback.values[axis]
        if lead * (goal - position) <= 0:
            return speed
        unreported = feedback.period + self._lag()
        leash = speed * _LEASH_TIME + 1.5 * SLACK
        return speed * clip(3 * (1 - (abs(lead) - speed * unreported) / leash), 0.0, 1.0)

    def _scale(self, stamp: int, now: int) -> float:
        """The head's seconds in one of the steady clock's: under 1 in a slow simulation."""
        self._frames.append((stamp, now))
        first_stamp, first_now = self._frames[0]
        if stamp > first_stamp and now > first_now:
            ratio = clip((stamp - first_stamp) / (now - first_now), 0.02, 1.0)
            self._time_scale += 0.05 * (ratio - self._time_scale)
        return self._time_scale


class VelocityServo(PositionServo):
    """For heads that take velocities. The path starts anew from each estimate of the joints."""

    def __init__(self, limits: LimitParameters, feedback: Feedback) -> None:
        super().__init__(limits, feedback)
        self._estimate = DeadReckoning()
        self._stops = 0  # that are still to be sent

    @property
    def commanded(self) -> Angles | None:
        """Where the joints should be by the commands so far."""
        pan, tilt = self._estimate.commanded.tolist()
        return (pan, tilt) if self.gate.setpoint else None

    def observe(self, taken: int, now: int) -> None:
        """A new reading has come, which was true at the time `taken`."""
        self._advance(now)
        self._estimate.correct(self._feedback.values, taken)

    def give_up(self) -> None:
        """A joint is blocked, so it will not get to where it was sent."""
        self._estimate.restart(self._feedback.values)

    def halt(self, now: int) -> Command | None:
        """A stop, unless enough have been sent since the last command."""
        if not self._stops:
            return None
        self._stops -= 1
        self._advance(now)
        for path in self._paths:
            path.restart(path.position)
        return self.gate.stop(self._feedback.values, now)

    def greet(self, now: int) -> Command | None:
        """A stop, while the readings do not yet show the head at rest."""
        self._stops += self.released
        return self.halt(now) if self.released else None

    def ready(self, now: int, frame_period: float) -> bool:
        """Whether a command can follow now."""
        self._advance(now)
        if not super().ready(now, frame_period):
            return False
        for path, position in zip(self._paths, self._estimate.position.tolist(), strict=True):
            path.position = position
        return True

    def _origin(self) -> Angles | None:
        if self.released:
            if not self._feedback.steady:
                return None
            self._estimate.restart(self._feedback.values)
        pan, tilt = self._estimate.position.tolist()
        return pan, tilt

    def _lag(self) -> float:
        return self._estimate.latency

    def _advance(self, now: int) -> None:
        (pan, tilt), scale = self.gate.velocity, self._time_scale
        self._estimate.advance((pan * scale, tilt * scale), now)

    def _admit(self, now: int) -> Command:
        estimate, paths = self._estimate, self._paths
        steps = [path.position for path in paths] - estimate.position
        wish = (steps / self.seconds / estimate.gain).tolist()
        command = self.gate.admit_velocity(wish, estimate, now)
        for axis, path in enumerate(paths):
            if wish[axis] != command.velocity[axis]:
                path.restart(path.position, command.velocity[axis] * float(estimate.gain[axis]))
        self._stops = _STOPS
        return command
