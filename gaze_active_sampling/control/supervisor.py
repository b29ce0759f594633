"""Decides whether the head may move at all, and leads it when it may."""

from __future__ import annotations

import math

from ..geometry.joints import JointParameters
from ..geometry.view import Angles, checked_angles
from ..signals import SECOND, Command, FrameInfo
from .parameters import LimitParameters
from .trajectory import Trajectory
from .watchdogs import Heartbeat, Stall

_AXES = 'pan', 'tilt'
_FIRST_STEP = SECOND // 50
_BURST = 0.2  # s by which the stamps may run ahead of the steady clock
_RESTART_GAP = 0.75  # s without a command after which the head may be anywhere
_LEASH = 0.25  # s at full speed by which commands may lead the joints
_NUDGE = 0.04  # rad
_NUDGE_PERIOD = 2.0  # s
_IMPLAUSIBLE = math.tau  # rad outside the limits


class MotionSupervisor:
    """Holds the head while anything is wrong. Every command ends at rest, so silence is a hold."""

    def __init__(self, joints: JointParameters, limits: LimitParameters) -> None:
        self._joints, self._max_speed = joints, limits.max_speed
        self._motor = Trajectory(joints, limits)
        self.reach = self._motor.reach
        self.measured: Angles | None = None
        self.enabled = True
        self.fault: str | None = None
        self._joint_pulse, self._frame_pulse = Heartbeat(), Heartbeat()
        self._stall = Stall()
        self._stalled_for = 0.0
        self._reversals = (0, 0)
        self._last: tuple[int, int] | None = None  # stamp and steady time of the last step
        self._credit = _BURST

    def observe_joints(self, angles: Angles, now: int) -> None:
        """Take the joints' latest pan and tilt."""
        self.measured = checked_angles(angles, 'joints')
        self._joint_pulse.beat(now)

    def observe_frame(self, info: FrameInfo, now: int) -> None:
        """Note that pictures still come, and latch a reversal that they show."""
        self._frame_pulse.beat(now)
        axes = [axis for axis in (0, 1) if info.reversals[axis] > self._reversals[axis]]
        if axes:
            names, signs = self._joints.joint_names, self._joints.joint_signs
            against = ' and '.join(f'the {_AXES[axis]} joint {names[axis]!r}' for axis in axes)
            mended = [-sign if axis in axes else sign for axis, sign in enumerate(signs)]
            self.fault = (
                f'the picture moves against {against}: set joint_signs to {mended} '
                '(or camera_roll to 3.1416 if the camera is upside down), or run calibrate; '
                'enable releases the head'
            )
        self._reversals = info.reversals

    def enable(self, enabled: bool) -> None:
        """Allow or forbid motion. Allowing it clears a fault."""
        self.enabled = enabled
        if enabled:
            self.fault = None
            self._stall = Stall()

    def hold_reason(self, now: int) -> str | None:
        """Why the head is being held, if it is."""
        reason = self._silence_reason(now)
        if reason is None and (axis := self._stall.axis) is not None:
            name = self._joints.joint_names[axis]
            return f'the head does not follow: the {_AXES[axis]} joint {name!r} stays put'
        return reason

    def _silence_reason(self, now: int) -> str | None:
        if self.fault:
            return self.fault
        if not self.enabled:
            return 'disabled'
        if self.measured is None:
            return None
        if self._joint_pulse.stopped(now):
            return f'stale joints: none for {self._joint_pulse.silence(now):.1f} s'
        if self._frame_pulse.stopped(now):
            return 'stale images: none have come lately'
        for axis, (low, high) in enumerate(zip(*self.reach, strict=True)):
            if not low - _IMPLAUSIBLE < self.measured[axis] < high + _IMPLAUSIBLE:
                return f'the {_AXES[axis]} joint reads over a turn outside {_AXES[axis]}_limits'
        return None

    def command(self, goal: Angles, velocity: Angles, stamp: int, now: int) -> Command | None:
        """The next step towards a moving goal; None while the head must be left alone."""
        measured = self.measured
        if measured is None or self._silence_reason(now):
            return None
        seconds = self._elapsed(stamp, now)
        if seconds < 1e-4:
            return None
        if self._stall.axis is not None:
            goal, velocity = self._nudge(measured, self._stall.axis, seconds), (0.0, 0.0)
        else:
            # A slow head must not be left with a far goal when the commands stop.
            leash = max(self._max_speed * (_LEASH + self._joint_pulse.period), 0.1)
            pan, tilt = (
                min(max(wish, at - leash), at + leash)
                for wish, at in zip(goal, measured, strict=True)
            )
            goal, self._stalled_for = (pan, tilt), 0.0
        command = self._motor.step(goal, velocity, measured, seconds)
        self._stall.watch(self._motor.reference, measured, seconds, 2 * self._joint_pulse.period)
        return command

    def _elapsed(self, stamp: int, now: int) -> float:
        """The time that this step may cover: the stamps', unless they outrun the steady clock."""
        first = stamp - _FIRST_STEP, now - _FIRST_STEP
        (last_stamp, last_now), self._last = self._last or first, (stamp, now)
        by_stamps, by_clock = (stamp - last_stamp) / SECOND, max(now - last_now, 0) / SECOND
        self._credit = min(self._credit, _BURST) + by_clock
        seconds = min(by_stamps if by_stamps >= 0 else by_clock, self._credit)
        self._credit -= seconds
        if seconds > _RESTART_GAP + 2 * self._frame_pulse.period:
            self._motor.release()
        return seconds

    def _nudge(self, measured: Angles, axis: int, seconds: float) -> Angles:
        """Stop pushing against whatever blocks the joint, but try a small move now and then."""
        self._stalled_for += seconds
        attempt, phase = divmod(self._stalled_for / _NUDGE_PERIOD, 1)
        goal = list(measured)
        if phase > 0.5:
            inwards = self.reach[0][axis] + self.reach[1][axis] - 2 * measured[axis]
            goal[axis] += math.copysign(_NUDGE, inwards) * (-1 if attempt % 2 else 1)
        return goal[0], goal[1]
