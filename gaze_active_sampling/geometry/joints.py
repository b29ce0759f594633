"""How a driver's joint values relate to pan and tilt, and which readings can be believed."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

from ..errors import InputError
from ..parameters import Parameters, parameter
from ..units import SECOND
from .view import Angles

AXES = 'pan', 'tilt'

Reach = tuple[Angles, Angles]  # the lowest pan and tilt, and the highest

SLOWEST_UPDATE = 1.5  # s between two reads of the encoders

_NOISE = 0.05  # rad by which two readings of a joint at rest may differ
_SPURT = 3.0  # rad/s by which a joint's speed may rise from one reading to the next
_UNBIDDEN = 0.25  # rad by which a joint that is being led may move in another direction
_PROOF_TIME = 0.25  # s for which readings must agree with each other after a jump
_ERROR_VALUE = -1.0  # what flir_ptu_driver reports when the unit does not answer
_ONE_TURN = math.tau + _NOISE
_FASTEST_WINDING = 4.0  # rad/s; no head is believed to be faster after more than a turn


@dataclass(frozen=True)
class JointParameters(Parameters):
    """How the driver's joints relate to pan and tilt: joint = sign × angle + offset."""

    joint_names: tuple[str, str] = parameter(AXES, 'Names of the pan and tilt joints.', fixed=True)
    joint_signs: tuple[int, int] = parameter(
        (1, 1),
        '1 where a rising joint value looks left (pan) or down (tilt), else -1.',
        choices=(-1, 1),
        fixed=True,
    )
    joint_offsets: Angles = parameter(
        (0.0, 0.0),
        'Joint values at which the head looks straight ahead.',
        'rad',
        limits=(-7, 7),
        fixed=True,
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if not all(self.joint_names) or self.joint_names[0] == self.joint_names[1]:
            raise InputError(f'joint_names must be two different names, not {self.joint_names}')

    def to_angles(self, joints: Angles) -> Angles:
        """Pan and tilt for the driver's joint values."""
        signs, offsets = self.joint_signs, self.joint_offsets
        return signs[0] * (joints[0] - offsets[0]), signs[1] * (joints[1] - offsets[1])

    def to_joints(self, angles: Angles) -> Angles:
        """The driver's joint values for a pan and tilt."""
        signs, offsets = self.joint_signs, self.joint_offsets
        return signs[0] * angles[0] + offsets[0], signs[1] * angles[1] + offsets[1]


def nearest_turn(
    angle: float, near: float, low: float = -math.inf, high: float = math.inf
) -> float:
    """`angle` plus whole turns: in [low, high] and nearest to `near`, or else nearest to that."""
    near = min(max(near, low), high)
    angle += math.tau * round((near - angle) / math.tau)
    if low <= angle <= high:
        return angle
    return min(angle, angle - math.tau, angle + math.tau, key=lambda a: max(low - a, a - high))


@dataclass(frozen=True)
class _Reading:
    time: float  # s
    raw: Angles  # as it was given
    angles: Angles  # unwrapped
    changed: float  # the time of the last reading that differed from the one before it
    steps: Angles = (0.0, 0.0)
    speeds: Angles = (0.0, 0.0)
    period: float = math.inf  # the usual seconds between readings
    repeats: bool = False  # the driver repeats each reading until its encoders are read again


class JointFilter:
    """Passes on the readings that a real head can have given, unwrapped.

    A joint moves continuously. A reading that jumps is therefore dropped, unless the readings after
    it bear it out. An error value is dropped for as long as it lasts, and readings in degrees
    until `reset`. `reach` settles which turn the first reading is in.
    """

    def __init__(self, joints: JointParameters | None = None, reach: Reach | None = None) -> None:
        self._joints, self._reach = joints or JointParameters(), reach
        self.reset()

    def reset(self) -> None:
        """Forget all readings."""
        self.problem: str | None = None  # why the last reading was dropped
        self._believed: _Reading | None = None
        self._rival: _Reading | None = None  # the last of the readings since a jump
        self._rival_since = 0.0
        self._has_jumped = self._in_degrees = False
        self._too_fast = 0  # readings in a row
        self._raw = 0.0, (0.0, 0.0)  # the time and joint values that speed is judged from

    def believe(self, stamp: int, angles: Angles, expected: Angles | None = None) -> Angles | None:
        """The pan and tilt, or None for a reading that is not to be believed.

        `expected` is where the head was sent, if that is known.
        """
        time, last = stamp / SECOND, self._believed
        values = self._joints.to_joints(angles)
        self._watch_unit(time, values)
        if self._in_degrees:
            return None
        if (axis_in_error := self._error_axis(values, angles, expected)) is not None:
            return self._drop(axis_in_error, values, "which is a driver's error value")
        if last is None:
            reading = _Reading(time, angles, self._in_reach(angles, angles), time)
        else:
            reading, jumped = _follow(last, time, angles, expected)
            if jumped is not None:
                # Zero is also a true pose, to which the readings may return after wrong ones.
                proven = math.isfinite(last.period) and not self._has_jumped
                if (values == (0.0, 0.0) and proven) or _is_code(values[jumped]):
                    return self._drop(jumped, values, "which is a driver's error value")
                if (borne_out := self._borne_out(reading)) is None:
                    return self._drop(jumped, values, 'a jump that no head can make')
                reading = replace(borne_out, angles=self._in_reach(angles, borne_out.angles))
                self._has_jumped = True
        self._believed, self._rival, self.problem = reading, None, None
        return reading.angles

    def _drop(self, axis: int, values: Angles, why: str) -> Angles | None:
        name = self._joints.joint_names[axis]
        self.problem = f'the {AXES[axis]} joint {name!r} reads {values[axis]:.5g}, {why}'
        return None

    def _in_reach(self, raw: Angles, near: Angles) -> Angles:
        """A reading with no path to it, in the turn that is within reach and nearest to `near`."""
        low, high = self._reach or ((-math.inf, -math.inf), (math.inf, math.inf))
        # An encoder that wraps never reads more than a turn.
        wraps = [abs(value) <= _ONE_TURN for value in self._joints.to_joints(raw)]
        pan, tilt = (
            nearest_turn(raw[a], near[a], low[a], high[a]) if wraps[a] else raw[a] for a in (0, 1)
        )
        return pan, tilt

    def _borne_out(self, reading: _Reading) -> _Reading | None:
        """The reading, if those since the jump have agreed with each other for long enough."""
        rival, self._rival = self._rival, replace(reading, speeds=(0.0, 0.0))
        if rival and reading.time >= self._rival_since:
            followed, jumped = _follow(rival, reading.time, reading.raw)
            if jumped is None:
                self._rival = followed
                return followed if reading.time - self._rival_since >= _PROOF_TIME else None
        self._rival_since = reading.time
        return None

    def _error_axis(self, values: Angles, angles: Angles, expected: Angles | None) -> int | None:
        """The axis that shows the error value without having travelled there."""
        last = self._believed
        for axis in 0, 1:
            if abs(values[axis] - _ERROR_VALUE) > 1e-12:
                continue
            if last is None:
                travelled = abs(values[0] - values[1]) > 1e-12
            else:
                near = _NOISE + last.speeds[axis] * min(last.period, 1.0)
                origins = last.angles, expected or last.angles
                travelled = any(abs(angles[axis] - at[axis]) <= near for at in origins)
            if not travelled:
                return axis
        return None

    def _watch_unit(self, time: float, values: Angles) -> None:
        """Degrees show as a joint that keeps racing beyond a full turn."""
        if self._believed is None:
            self._raw = time, values
            return
        then, before = self._raw
        if self._in_degrees or 0 <= time - then < 0.05 or values == before:
            return
        self._raw = time, values
        step = _NOISE + _FASTEST_WINDING * min(abs(time - then), 0.5)
        racing = [
            axis
            for axis in (0, 1)
            if abs(values[axis]) > _ONE_TURN and abs(values[axis] - before[axis]) > step
        ]
        self._too_fast = self._too_fast + 1 if racing else 0
        if self._too_fast >= 3:
            self._in_degrees = True
            self._drop(racing[0], values, 'which cannot be radians: convert degrees to radians')


def _is_code(value: float) -> bool:
    """Whether a value looks like 999 or 65535, which drivers give for "unknown"."""
    return abs(value) > _ONE_TURN and abs(value - round(value)) < 1e-9


def _follow(
    last: _Reading, time: float, angles: Angles, expected: Angles | None = None
) -> tuple[_Reading, int | None]:
    """The next reading, unwrapped, and the axis on which it jumps, if any."""
    gap, was = time - last.time, last.angles
    unwrapped = nearest_turn(angles[0], was[0]), nearest_turn(angles[1], was[1])
    steps = abs(unwrapped[0] - was[0]), abs(unwrapped[1] - was[1])
    if gap == 0 and not any(steps):
        return last, None
    # A dropout excuses no jump, and readings that arrive in a burst are not taken for one.
    usual = last.period if math.isfinite(last.period) else abs(gap)
    seconds = min(max(gap, usual, 0.01), max(2.5 * usual, 0.1))
    period = min(max(gap, 0.8 * usual), seconds)
    if not any(steps):
        repeats = last.repeats or max(last.steps) > _NOISE
        return _Reading(time, angles, was, last.changed, period=period, repeats=repeats), None

    repeats = last.repeats and not any(last.steps)
    if repeats:
        seconds = max(seconds, min(time - last.changed, SLOWEST_UPDATE))
    speeds = steps[0] / seconds, steps[1] / seconds
    reading = _Reading(time, angles, unwrapped, time, steps, speeds, period, repeats)
    for axis in 0, 1:
        sent = (expected or was)[axis] - was[axis]
        as_sent = abs(unwrapped[axis] - was[axis] - sent) < abs(sent)
        longest = _NOISE + (last.speeds[axis] + _SPURT) * seconds
        if steps[axis] > (min(longest, _UNBIDDEN) if expected else longest) and not as_sent:
            return reading, axis
        if abs(angles[axis] - last.raw[axis]) > _ONE_TURN:
            return reading, axis
    return reading, None
