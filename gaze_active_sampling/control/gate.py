"""The last check of every command, for every driver."""

from __future__ import annotations

import math
from collections.abc import Sequence

from ..geometry.view import Angles
from ..signals import SECOND, Command
from .dead_reckoning import DeadReckoning
from .drivers import SETPOINT_DRIVERS
from .parameters import LimitParameters
from .trajectory import clip

LONGEST_STEP = 0.25  # s of travel that one command may ask for, however slow the camera
SLACK = 0.06  # rad by which a sound joint may miss its command: sag, backlash, coarse encoders

_HOMING_SPEED = 0.3  # rad/s, for a head that is outside its limits
_SHORTEST_DURATION = 0.04  # s
_SLOWEST = 0.06  # rad/s; flir_ptu ignores a speed below its minimum and keeps the last one
_MARGIN = 0.9999  # keeps rounding, here and in the driver, on the right side of a limit
_REACTION_TIME = 0.5  # s for which a velocity may stay in force: a late stop, and a slow driver


class CommandGate:
    """Makes commands out of wishes. No sequence of calls gives commands that pass a limit.

    It judges a wish by the commands that it has let through and by the steady clock alone, so
    neither a frame's stamp nor a joint reading can widen what is allowed. All positions are the
    driver's joint values. With `driver: velocity`, `setpoint` is the joints' estimated position.
    """

    def __init__(self, limits: LimitParameters) -> None:
        self.limits = limits
        self.setpoint: Angles | None = None
        self.velocity = 0.0, 0.0  # from the setpoint before the last to the last, or as commanded
        self.last: Command | None = None
        self._time = 0  # of the last command
        self._seconds = 0.0  # between the last two

    def silence(self, now: int) -> float:
        """Seconds since the last command; negative if the clock has been set back."""
        return math.inf if self.setpoint is None else (now - self._time) / SECOND

    def speed_limit(self, axis: int, position: float) -> float:
        """The speed limit of a joint that is at `position`."""
        speed = self.limits.max_speed * _MARGIN
        return min(speed, _HOMING_SPEED) if self.outside(axis, position) > SLACK / 3 else speed

    def outside(self, axis: int, position: float) -> float:
        """How far a position is outside the joint's limits."""
        low, high = self.limits.bounds[axis]
        return max(low - position, position - high, 0.0)

    def first(self, reading: Angles, now: int) -> Command | None:
        """A first command, to stay at `reading`, that is harmless even if the reading is wrong.

        There is none for a driver that goes straight to a position, nor after another command.
        """
        limits = self.limits
        if self.setpoint or limits.driver in SETPOINT_DRIVERS or reading != self._within(reading):
            return None
        widest = max(min(high - low, math.tau) for low, high in limits.bounds)
        duration = max(widest / self.speed_limit(0, reading[0]), _SHORTEST_DURATION)
        slowest = min(_SLOWEST, limits.max_speed)
        self.setpoint = reading
        return self._sent(Command(reading, duration, (slowest, slowest), reading, time=now), 0.0)

    def restart(self, origin: Angles, now: int, seconds: float) -> bool:
        """Go on from rest at `origin`, as if the last command had been `seconds` ago.

        Refused while the silence has been too short for the head to have got there and stopped.
        """
        silence, limits = self.silence(now), self.limits
        if self.setpoint and silence >= 0 and limits.driver != 'velocity':
            for was, velocity, at in zip(self.setpoint, self.velocity, origin, strict=True):
                speed = (abs(at - was) + limits.max_speed * seconds * (at != was)) / silence
                change = abs(velocity) + speed
                if speed > limits.max_speed or change > limits.max_acceleration * silence / 2:
                    return False
        self.setpoint, self.velocity, self.last = origin, (0.0, 0.0), None
        self._time, self._seconds = now - round(seconds * SECOND), seconds
        return True

    def admit(self, wish: Angles, measured: Angles, now: int) -> Command:
        """The command that comes nearest to the position `wish`."""
        assert self.setpoint
        seconds = self.silence(now)
        pan, tilt = (self._step(axis, wish[axis], seconds) for axis in (0, 1))
        self.setpoint, self.velocity = (pan[0], tilt[0]), (pan[1], tilt[1])
        return self._sent(self._command(measured, seconds, now), seconds)

    def admit_velocity(self, wish: Sequence[float], joints: DeadReckoning, now: int) -> Command:
        """The command nearest to the velocity `wish` that lets the joints stop in time."""
        seconds, velocity = self.silence(now), []
        change = self.limits.max_acceleration * _MARGIN * seconds
        braking = self.limits.max_acceleration / 2
        lag = braking * _REACTION_TIME
        at, doubt, gain = joints.position.tolist(), joints.doubt.tolist(), joints.gain.tolist()
        for axis, (low, high) in enumerate(self.limits.bounds):
            last, top = self.velocity[axis], self.speed_limit(axis, at[axis])
            rooms = (max(room - doubt[axis], 0.0) for room in (at[axis] - low, high - at[axis]))
            down, up = (
                min(top, (math.sqrt(lag * lag + 2 * braking * room) - lag) / max(gain[axis], 1.0))
                for room in rooms
            )
            # Slowing down for a limit comes before the limit on acceleration.
            velocity.append(clip(clip(wish[axis], last - change, last + change), -down, up))
        self.setpoint = at[0], at[1]
        self.velocity = velocity[0], velocity[1]
        return self._sent(self._velocity_command(now), seconds)

    def stop(self, at: Angles, now: int) -> Command:
        """The command that stops a head which takes velocities, and was last seen `at`."""
        self.setpoint, self.velocity = self.setpoint or at, (0.0, 0.0)
        return self._sent(self._velocity_command(now), 0.0)

    def _sent(self, command: Command, seconds: float) -> Command:
        self.last, self._time, self._seconds = command, command.time, seconds
        return command

    def _step(self, axis: int, wish: float, seconds: float) -> tuple[float, float]:
        """A joint's next setpoint, and its mean velocity since the last."""
        assert self.setpoint
        position, last = self.setpoint[axis], self.velocity[axis]
        low, high = self.limits.bounds[axis]
        acceleration = self.limits.max_acceleration * _MARGIN
        down, up = (
            _stoppable(max(room, 0.0), acceleration * _MARGIN, seconds)
            for room in (position - low, high - position)
        )
        change = acceleration * (seconds + self._seconds) / 2
        top = self.speed_limit(axis, position) * min(1.0, LONGEST_STEP / seconds)
        velocity = clip(clip((wish - position) / seconds, -down, up), last - change, last + change)
        step = clip(velocity, -top, top) * seconds
        setpoint = clip(position + step, min(low, position), max(high, position))
        return setpoint, (setpoint - position) / seconds

    def _command(self, measured: Angles, seconds: float, now: int) -> Command:
        assert self.setpoint
        position = self._within(self.setpoint)
        shortest = clip(seconds, _SHORTEST_DURATION, LONGEST_STEP)
        # A head that lags gets the time it needs, or its driver would rush to catch up.
        duration = max(shortest, self._time_between(measured, position))
        slowest = min(_SLOWEST, self.limits.max_speed)
        pan, tilt = (max(abs(position[a] - measured[a]) / duration, slowest) for a in (0, 1))
        start, travel_time = None, 0.0
        if position == self.setpoint:
            start = self._within(self._led_to(seconds))
            travel_time = max(shortest, self._time_between(start, position))
        return Command(position, duration, (pan, tilt), self.setpoint, start, travel_time, time=now)

    def _velocity_command(self, now: int) -> Command:
        assert self.setpoint
        (pan, tilt), (pan_speed, tilt_speed) = self.setpoint, self.velocity
        ahead = self._within((pan + pan_speed * LONGEST_STEP, tilt + tilt_speed * LONGEST_STEP))
        slowest = min(_SLOWEST, self.limits.max_speed)
        speed = max(abs(pan_speed), slowest), max(abs(tilt_speed), slowest)
        return Command(ahead, LONGEST_STEP, speed, ahead, velocity=self.velocity, time=now)

    def _led_to(self, seconds: float) -> Angles:
        """Where the last command's path is, `seconds` after it was sent."""
        assert self.setpoint
        last = self.last
        if last is None or last.start is None:
            (pan, tilt), (pan_speed, tilt_speed) = self.setpoint, self.velocity
            return pan - pan_speed * seconds, tilt - tilt_speed * seconds
        share = min(seconds / last.travel_time, 1.0)
        pan, tilt = (a + share * (b - a) for a, b in zip(last.start, last.position, strict=True))
        return pan, tilt

    def _time_between(self, start: Angles, end: Angles) -> float:
        return max(abs(end[a] - start[a]) / self.speed_limit(a, start[a]) for a in (0, 1))

    def _within(self, position: Angles) -> Angles:
        pan, tilt = self.limits.bounds
        return clip(position[0], *pan), clip(position[1], *tilt)


def _stoppable(room: float, acceleration: float, seconds: float) -> float:
    """The highest mean speed over `seconds` after which a joint can still stop within `room`."""
    speed = math.sqrt(2 * acceleration * room)
    return speed - acceleration * seconds / 2 if speed > acceleration * seconds else room / seconds
