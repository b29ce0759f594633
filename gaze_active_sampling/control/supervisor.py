"""Decides whether the head may move at all, and has it led when it may."""

from __future__ import annotations

import math
from collections.abc import Callable

from ..geometry.joints import AXES, JointParameters, nearest_turn
from ..geometry.view import Angles, checked_angles
from ..signals import SECOND, Command, FrameInfo
from .drivers import SETPOINT_DRIVERS
from .feedback import Feedback
from .gate import LONGEST_STEP, SLACK
from .parameters import LimitParameters
from .servo import PositionServo, VelocityServo
from .trajectory import clip
from .watchdogs import FollowingWatch, Heartbeat

_OLDEST_PICTURE = 2.0  # s
_STRAY_REST = 2 * SECOND  # for which a joint that strayed must be still before the head goes on
_PROBATION = 30 * SECOND  # a joint that strays again within this time holds the head for good
_FARTHEST_HOMING = 0.75  # rad outside the limits, for drivers that go straight to a position


class MotionSupervisor:
    """Holds the head while anything is wrong. Every command comes from here, through one gate.

    Directions are pans and tilts. `now` is a steady clock's reading in nanoseconds.
    """

    def __init__(self, joints: JointParameters, limits: LimitParameters) -> None:
        self._joints, self._limits = joints, limits
        self.reach = limits.reach(joints)
        self.enabled = True
        self.fault: str | None = None  # what holds the head until `enable`
        # If given, this is read for each command in place of `now`, which is a little older.
        self.clock: Callable[[], int] | None = None
        self._feedback = Feedback(joints, limits.joint_filter(joints))
        servo = VelocityServo if limits.driver == 'velocity' else PositionServo
        self._servo = servo(limits, self._feedback)
        self._frames = Heartbeat()
        self._info: FrameInfo | None = None
        self._watches: list[FollowingWatch] = []
        self._stray: tuple[int, int] | None = None  # the axis, and when it last moved
        self._stray_value = 0.0
        self._last_stray: int | None = None
        self._yielding = False

    @property
    def measured(self) -> Angles | None:
        """The last pan and tilt that were believed."""
        return self._feedback.angles

    @property
    def stalled(self) -> int | None:
        """The axis of a joint that does not follow its commands, if there is one."""
        return next((axis for axis, watch in enumerate(self._watches) if watch.stalled), None)

    def configure(self, joints: JointParameters, limits: LimitParameters) -> None:
        """Take new parameters. A head that is outside its new limits is led back."""
        self._joints.check_change(joints)
        self._limits.check_change(limits)
        self._limits, self.reach = limits, limits.reach(joints)
        self._servo.configure(limits)

    def nearest(self, direction: Angles) -> Angles:
        """The same direction in the turn that is nearest to the head, clipped to the limits."""
        (low, high), (pan, tilt) = self.reach, self._equivalent(direction)
        return clip(pan, low[0], high[0]), clip(tilt, low[1], high[1])

    def observe_joints(self, angles: Angles, now: int) -> None:
        """Take the joints' latest reading of pan and tilt."""
        angles = checked_angles(angles, 'joints')
        taken = self._feedback.observe(angles, now, self._expected(angles))
        if taken is not None:
            self._servo.observe(taken, now)
        if self._stray:
            axis, value = self._stray[0], self._feedback.values[self._stray[0]]
            if abs(value - self._stray_value) > SLACK / 2 or now < self._stray[1]:
                self._stray, self._stray_value = (axis, now), value

    def observe_frame(self, info: FrameInfo | None, now: int) -> None:
        """Note that pictures still come, and latch a reversal that they show."""
        self._frames.beat(now)
        if info is None:
            return
        last, self._info = self._info, info
        if last and info.resets != last.resets:
            self._feedback.filter.reset()
        before = last.reversals if last else (0, 0)
        if axes := [axis for axis in (0, 1) if info.reversals[axis] > before[axis]]:
            signs = self._joints.joint_signs
            mended = [-sign if axis in axes else sign for axis, sign in enumerate(signs)]
            self.fault = (
                f'the picture moves against {" and ".join(map(self._name, axes))}: set joint_signs '
                f'to {mended} (or camera_roll to 3.1416 if the camera is upside down), or run '
                'calibrate; enable releases the head'
            )

    def enable(self, enabled: bool) -> None:
        """Allow or forbid motion. Allowing it clears a fault."""
        self.enabled = enabled
        if enabled:
            if self.fault or self._stray:
                self._servo.released = True
            if self._feedback.filter.problem:
                self._feedback.filter.reset()
            self.fault = self._stray = self._last_stray = None
            self._watches = []

    def share(self, in_use: bool) -> None:
        """Say whether another client is moving the head. While one is, nothing is commanded."""
        self._yielding = in_use
        if in_use:
            self._servo.released, self._watches = True, []

    def hold_reason(self, now: int) -> str | None:
        """Why the head is being held, if it is."""
        if reason := self._silence_reason(now):
            return reason
        if (axis := self.stalled) is not None:
            return f'the head does not follow: {self._name(axis)} stays put'
        return None

    def command(
        self, goal: Angles, velocity: Angles, stamp: int, now: int, pace: float = 1.0
    ) -> Command | None:
        """The next step towards a moving goal, for the frame at `stamp`. Send it at once.

        `pace`, in (0, 1], scales the speed, acceleration and jerk of a move. During a hold the
        answer is None, after a few stops for a head that takes velocities.
        """
        servo, joints, now = self._servo, self._joints, self.clock() if self.clock else now
        if self.measured is None or self._silence_reason(now):
            return servo.halt(now)
        if not all(map(math.isfinite, (*goal, *velocity, pace))):
            return servo.halt(now)
        if self._stray or servo.released:
            self._stray, self._watches = None, []
        if not servo.ready(now, self._frames.period):
            return servo.greet(now)
        self._watches = self._watches or [FollowingWatch(at) for at in self._feedback.values]
        aim = joints.to_joints(self._equivalent(goal))
        speeds = joints.joint_signs[0] * velocity[0], joints.joint_signs[1] * velocity[1]
        if self.stalled is not None:
            aim, speeds, pace = self._relief(), (0.0, 0.0), 1.0
        command = servo.step(aim, speeds, clip(pace, 0.01, 1.0), stamp, now)
        self._watch(now)
        return command

    def tick(self, now: int) -> Command | None:
        """Call this between frames: a stop, if a head that takes velocities needs one."""
        late = self._servo.gate.silence(now) > LONGEST_STEP
        return self._servo.halt(now) if late or self._silence_reason(now) else None

    def halt(self, now: int) -> Command | None:
        """Hold the head until `enable`, as at exit. Returns the stop to send, if it needs one."""
        self.enable(False)
        return self._servo.halt(now)

    def _expected(self, angles: Angles) -> Angles | None:
        """Of the places that the head was lately sent to, the nearest to a reading."""
        if self._servo.released or not self._watches:
            return None
        pairs = zip(self._joints.to_joints(angles), self._watches, strict=True)
        pan, tilt = (clip(nearest_turn(at, sum(w.span) / 2), *w.span) for at, w in pairs)
        return self._joints.to_angles((pan, tilt))

    def _silence_reason(self, now: int) -> str | None:
        feedback = self._feedback
        if self.fault:
            return self.fault
        if not self.enabled:
            return 'disabled'
        if self._yielding:
            return "yielding to another client's goal"
        if feedback.heartbeat.stopped(now) and feedback.filter.problem:
            return f'wrong joints: {feedback.filter.problem}'
        if self.measured is None:
            return None
        if feedback.heartbeat.stopped(now):
            return f'stale joints: none for {feedback.heartbeat.silence(now):.1f} s'
        if self._frames.stopped(now):
            return 'stale images: none have come lately'
        if self._info and self._info.delay > _OLDEST_PICTURE:
            return 'frozen camera: it repeats one picture although the head has moved'
        if self._stray and now - self._stray[1] < _STRAY_REST:
            return f'{self._name(self._stray[0])} moved away from its command'
        return self._range_reason()

    def _range_reason(self) -> str | None:
        """A head is led back from outside its limits only if the reading can be trusted so far."""
        for axis, value in enumerate(self._feedback.values):
            outside, farthest = self._servo.gate.outside(axis, value), math.pi
            if self._limits.driver in SETPOINT_DRIVERS and self._servo.released:
                farthest = SLACK if value == round(value) else _FARTHEST_HOMING
            if outside > farthest:
                return (
                    f'{self._name(axis)} reads far outside {AXES[axis]}_limits: '
                    'move it back, or convert degrees to radians'
                )
        return None

    def _watch(self, now: int) -> None:
        servo, feedback = self._servo, self._feedback
        commanded = servo.commanded
        assert commanded
        for axis, watch in enumerate(self._watches):
            value = feedback.values[axis]
            was_stalled = watch.stalled
            watch.watch(commanded[axis], value, servo.seconds, feedback.period)
            if watch.stalled and not was_stalled:
                servo.give_up()
            if not watch.strayed:
                continue
            if servo.gate.outside(axis, value) > SLACK:
                self.fault = f'{self._name(axis)} left {AXES[axis]}_limits and reads {value:.4g}'
            elif self._last_stray is not None and 0 <= now - self._last_stray < _PROBATION:
                self.fault = f'{self._name(axis)} keeps moving away from its command'
            if self.fault:
                self.fault += (
                    ': check its sign, that it reports radians, and that nothing else moves it; '
                    'enable releases the head'
                )
            self._stray, self._stray_value, self._last_stray = (axis, now), value, now
            servo.released = True
            return

    def _relief(self) -> Angles:
        """Stop pushing against whatever blocks a joint. The other joint stays where it is sent."""
        setpoint, goal = self._servo.gate.setpoint, []
        assert setpoint
        for axis, (low, high) in enumerate(self._limits.bounds):
            watch, middle = self._watches[axis], (low + high) / 2 if high < math.inf else 0.0
            goal.append(watch.nudge(middle) if watch.stalled else setpoint[axis])
        return goal[0], goal[1]

    def _equivalent(self, direction: Angles) -> Angles:
        (low, high), here = self.reach, self.measured or direction
        return nearest_turn(direction[0], here[0], low[0], high[0]), direction[1]

    def _name(self, axis: int) -> str:
        return f'the {AXES[axis]} joint {self._joints.joint_names[axis]!r}'
