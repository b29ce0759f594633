"""Measures a head's signs, field of view, roll and picture delay from a few small moves."""

from __future__ import annotations

import cmath
import math
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..errors import InputError
from ..files import replacing
from ..geometry.camera import Camera
from ..geometry.joints import JointParameters
from ..geometry.lens import Lens
from ..geometry.view import Angles
from ..motion.foveation import shrink, working_size
from ..motion.light import local_contrast
from ..motion.parameters import CALIBRATION_VERSION, CameraParameters
from ..signals import SECOND, Command, Frame
from .calibration_sweep import Sweep
from .parameters import LimitParameters
from .supervisor import MotionSupervisor

_WIDTH = 240  # px
_AMPLITUDE = 0.1  # rad to either side
_LEAST_AMPLITUDE = 0.03
_TOP_SPEED = 0.4  # rad/s
# Where a joint goes, in amplitudes, and in how many seconds. The quick legs show the delay, and
# the slow ones the gain, however the delay errs.
_SWEEP = (1, 0.8), (-1, 2.5), (1, 2.5), *((-1, 0.8), (1, 0.8)) * 2, (0, 0.8), (0, 0.5)
_ATTEMPTS = 3
_LOOKS = 16  # of 0.7 s, before a scene counts as blank
_LONGEST_GAP = 2 * SECOND
_WORST_SKEW = math.radians(15)
_WORST_ROLL = math.radians(60)
_WORST_ASPECT = 1.1


@dataclass(frozen=True)
class Measurement:
    """What a calibration found, under the names of the parameters that take it."""

    joint_signs: tuple[int, int]
    horizontal_fov: float
    camera_roll: float
    picture_delay: float

    def save(self, path: str | Path) -> None:
        """Write a ROS parameter file. An earlier one stays whole unless this succeeds."""
        values = {'calibration_version': CALIBRATION_VERSION, **asdict(self)}
        values['joint_signs'] = list(self.joint_signs)
        lines = ''.join(f'    {name}: {value}\n' for name, value in values.items())
        with replacing(path) as draft:
            draft.write_text(f'# Written by calibrate.\n/**:\n  ros__parameters:\n{lines}')


class _Leg(NamedTuple):
    goal: np.ndarray | None  # pan and tilt; None leaves the head alone
    seconds: float


class Calibration:
    """Sweeps each joint in turn. Call `step` for every frame until `result` is set.

    Angles are those of the signs and offsets that it is given, right or wrong. Whatever keeps it
    from a trustworthy result raises InputError.
    """

    def __init__(
        self, camera: CameraParameters, joints: JointParameters, limits: LimitParameters
    ) -> None:
        self._mounting, self._joints = camera, joints
        self.supervisor = MotionSupervisor(joints, limits)
        self._believable = limits.joint_filter(joints)
        self._speed = min(limits.max_speed, _TOP_SPEED)
        low, high = np.array(self.supervisor.reach)
        amplitudes = np.minimum((high - low) / 2, _AMPLITUDE)
        self._amplitudes = np.where(amplitudes < _LEAST_AMPLITUDE, 0, amplitudes)
        if not self._amplitudes.any():
            raise InputError('pan_limits and tilt_limits leave no room to move')
        self._sweep = Sweep()  # what is being recorded
        self._sweeps: dict[int, Sweep] = {}  # the finished ones, by axis
        self._plan = self._legs()
        self._leg = _Leg(None, 0.0)
        self._elapsed = 0.0
        self._start = self._centre = np.zeros(2)
        self._measured: tuple[int, Angles] | None = None
        self._optics: tuple[Camera, Lens] | None = None
        self._origin = self._stamp = self._now = 0
        self.result: Measurement | None = None

    def observe_joints(self, stamp: int, angles: Angles, now: int | None = None) -> None:
        """Take pan and tilt at any rate. `stamp` is the frames' time, `now` the steady clock's."""
        self.supervisor.observe_joints(angles, stamp if now is None else now)
        if (believed := self._believable.believe(stamp, angles)) is None:
            return
        self._measured = stamp, believed
        if self._optics:
            self._sweep.add_joint((stamp - self._origin) / SECOND, believed)

    def step(self, frame: Frame, now: int) -> Command | None:
        """Take a frame at a steady time; the command to send, if any."""
        if self._measured is None or self.result or (self._optics and frame.stamp == self._stamp):
            return None
        if self._optics is None:
            self._origin, self._stamp, self._now = frame.stamp, frame.stamp, now
        joint_stamp, measured = self._measured
        if max(abs(frame.stamp - joint_stamp), now - self._now) > _LONGEST_GAP:
            raise InputError('the images or the joint states stopped for over 2 s')
        self._look(frame)
        self.supervisor.observe_frame(None, now)
        if reason := self.supervisor.hold_reason(now):
            return self._hold(reason, now)

        seconds, self._now = min(max((now - self._now) / SECOND, 1e-3), 0.25), now
        self._elapsed += seconds
        if self._elapsed > self._leg.seconds:
            self._start = np.array(measured) if self._leg.goal is None else self._leg.goal
            if (leg := next(self._plan, None)) is None:
                self.result = self._solve()
                return self.supervisor.halt(now)
            self._leg, self._elapsed = leg, 0.0
        if self._leg.goal is None:
            return self.supervisor.tick(now)
        share = math.sin(math.pi / 2 * self._elapsed / self._leg.seconds) ** 2
        pan, tilt = (self._start + share * (self._leg.goal - self._start)).tolist()
        return self.supervisor.command((pan, tilt), (0.0, 0.0), frame.stamp, now)

    def _hold(self, reason: str, now: int) -> Command | None:
        """Wait for an input that is late. Any other hold ends the calibration."""
        if self.supervisor.stalled is not None:
            name = self._joints.joint_names[self.supervisor.stalled]
            raise InputError(
                f'joint {name} did not follow its commands: check driver and command_topic'
            )
        if not reason.startswith('stale'):
            raise InputError(reason.removesuffix('; enable releases the head'))
        self._now = now
        return self.supervisor.tick(now)

    def _legs(self) -> Iterator[_Leg]:
        """The plan. Each leg is asked for when the last has been run, so it can depend on that."""
        yield from self._wait_for_texture()
        low, high = np.array(self.supervisor.reach)
        self._centre = np.clip(self._start, low + self._amplitudes, high - self._amplitudes)
        yield self._move(self._centre, 0.3, self._speed / 2)
        for axis in np.flatnonzero(self._amplitudes).tolist():
            name, reach = self._joints.joint_names[axis], self._amplitudes * np.eye(2)[axis]
            # Someone who walks through the view spoils only one attempt.
            for _ in range(_ATTEMPTS):
                yield from self._wait_for_texture()
                self._sweep = sweep = Sweep(name, axis)
                for side, seconds in _SWEEP:
                    if side == 0 or not sweep.is_lost:
                        yield self._move(self._centre + side * reach, seconds, self._speed)
                if sweep.is_clear and sweep.fit(1.0).is_good:
                    self._sweeps[axis] = sweep
                    break
            else:
                raise InputError(
                    f'the picture does not follow joint {name} within 0.5 s: '
                    'keep the base and most of the scene still'
                )

    def _wait_for_texture(self) -> Iterator[_Leg]:
        for _ in range(_LOOKS):
            self._sweep = Sweep()
            while self._sweep.frames < 4:
                yield _Leg(None, 0.7)
            if self._sweep.is_clear:
                return
        raise InputError(
            'the scene has too little texture that stands still: '
            'face a lit scene with edges all over the picture'
        )

    def _move(self, goal: np.ndarray, seconds: float, speed: float) -> _Leg:
        distance = float(np.abs(goal - self._start).max())
        return _Leg(goal, max(seconds, math.pi / 2 * distance / speed))

    def _look(self, frame: Frame) -> None:
        height, width = frame.image.shape[:2]
        # camera_info may come after the first frames, but not in the middle of the measurements.
        if self._optics is None or (frame.camera and not self._sweeps and not self._sweep.name):
            given = frame.camera or Camera.from_fov(width, height, self._mounting.horizontal_fov)
            size = working_size(width, height, _WIDTH)
            self._optics = given.resized(width, height), Lens(given.resized(*size), size)
        camera, lens = self._optics
        if (camera.width, camera.height) != (width, height) or frame.stamp < self._stamp:
            raise InputError('the image changed its size, or its time went backwards')
        self._stamp, ideal = frame.stamp, lens.ideal
        picture = local_contrast(lens.undistort(shrink(frame.image, (ideal.width, ideal.height))))
        self._sweep.add_picture((frame.stamp - self._origin) / SECOND, picture, ideal)

    def _solve(self) -> Measurement:
        assert self._optics
        # With these taken out, a gain is sign × exp(−i roll) × the error of `zoom`.
        ideal = -math.cos(self._centre[1]), 1j
        zoom = 1.0
        for _ in range(4):
            fits = {axis: sweep.fit(zoom) for axis, sweep in self._sweeps.items()}
            gains = {axis: complex(fit.gain) / ideal[axis] for axis, fit in fits.items()}
            zoom *= float(np.mean(np.abs(list(gains.values()))))
        signs, roll = self._orientation(gains)
        camera = self._optics[0]
        fov = 2 * math.atan(camera.width / 2 / (camera.fx * zoom))
        delay = round(float(np.mean([fit.delay for fit in fits.values()])), 3)
        CameraParameters(horizontal_fov=fov)  # never write what the nodes would refuse
        return Measurement(signs, round(fov, 4), round(roll, 3) + 0.0, delay + 0.0)

    def _orientation(self, gains: dict[int, complex]) -> tuple[tuple[int, int], float]:
        """Signs and roll. A half turn of the camera looks like two reversed joints, and a quarter
        turn like swapped ones, so the roll is the one nearest to the configured one."""
        given = self._mounting.camera_roll
        signs, errors = list(self._joints.joint_signs), []
        for axis, gain in gains.items():
            upright = gain * cmath.exp(1j * given)
            sign = 1 if upright.real > 0 else -1
            signs[axis] *= sign
            errors.append(-cmath.phase(sign * upright))
        if max(map(abs, errors)) > _WORST_ROLL:
            raise InputError(
                'the picture moves sideways to the joints: put the pan joint first in joint_names, '
                'or set camera_roll to 1.57 or -1.57 for a camera on its side'
            )
        sizes = [abs(gain) for gain in gains.values()]
        if np.ptp(errors) > _WORST_SKEW or max(sizes) > _WORST_ASPECT * min(sizes):
            raise InputError(
                'pan and tilt move the picture unequally: check that both report radians, '
                'and that joint_offsets is where the head looks level'
            )
        return (signs[0], signs[1]), math.remainder(given + sum(errors) / len(errors), math.tau)
