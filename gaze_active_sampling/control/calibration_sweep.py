"""One joint's sweep as the encoder and the camera saw it, and how the two relate."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from scipy.interpolate import PchipInterpolator

from ..errors import InputError
from ..geometry.camera import Camera
from ..geometry.view import Angles
from ..motion.alignment import STILL, align
from ..motion.delay_estimator import DELAYS, DelayEstimator

_DELAYS = -0.1, 0.5  # s
_KEY_REACH = 0.2  # picture widths from a key picture, after which it is replaced
_LEAST_TRAVEL = 0.03  # rad; several steps of a coarse encoder
_FEWEST_SAMPLES = 35
_LONGEST_LOSS = 0.5  # s without an aligned picture
_WORST_MISFIT = 0.02


class Fit(NamedTuple):
    """A sweep's model: joint, `delay` earlier = picture / gain ± backlash / 2 + constant."""

    delay: float  # s
    gain: complex  # the camera's turn (right + i down) over the joint's
    misfit: float  # the share of the joint's variance that is left unexplained

    @property
    def is_good(self) -> bool:
        """Whether a credible delay explains the pictures."""
        return _DELAYS[0] < self.delay < _DELAYS[1] and self.misfit < _WORST_MISFIT


class Sweep:
    """Collects small, undistorted pictures and one joint's angles. Times are seconds.

    Each picture is aligned with a key picture, not with the one before, so errors do not add up.
    """

    def __init__(self, name: str = '', axis: int = 0) -> None:
        self.name, self._axis = name, axis
        self.frames = 0
        self.is_lost = False  # for good: what follows a long gap cannot be trusted to join up
        self._joints: list[tuple[float, float]] = []
        self._key: np.ndarray | None = None
        self._latest, self._latest_time = np.empty(0), 0.0
        self._homography = STILL
        # For each key picture: the times of later pictures, and where their centres lay in it.
        self._legs: list[list[tuple[float, complex]]] = [[]]

    @property
    def is_clear(self) -> bool:
        """Whether nearly all pictures could be aligned."""
        return not self.is_lost and sum(map(len, self._legs)) >= 0.8 * (self.frames - 1) > 0

    def add_joint(self, time: float, angles: Angles) -> None:
        """Record the joint, unless this reading is no newer than the last."""
        if not self._joints or time > self._joints[-1][0]:
            self._joints.append((time, angles[self._axis]))

    def add_picture(self, time: float, picture: np.ndarray, camera: Camera) -> None:
        """Find where the camera points now."""
        self.frames += 1
        if self._key is None:
            self._key = self._latest = picture
            self._latest_time = time
            return
        found = align(self._key, picture, self._homography)
        if found is None and self._legs[-1]:
            found = align(self._latest, picture)
            if found is not None:
                self._rekey(self._latest)
        if found is None:
            self.is_lost |= time - self._latest_time > _LONGEST_LOSS
            return
        x, y, w = np.linalg.solve(found.homography, [camera.cx, camera.cy, 1.0])
        shift = complex(x / w - camera.cx, y / w - camera.cy)
        self._legs[-1].append((time, complex(shift.real / camera.fx, shift.imag / camera.fy)))
        self._latest, self._latest_time, self._homography = picture, time, found.homography
        if abs(shift) > _KEY_REACH * camera.width:
            self._rekey(picture)

    def fit(self, zoom: float) -> Fit:
        """Compare joint and pictures, given the true focal length over the assumed one."""
        joint_times, angles = np.array(self._joints).reshape(-1, 2).T
        if min(len(angles), self.frames) < _FEWEST_SAMPLES:
            raise InputError('images and joint states must each come at 4 Hz or more')
        if np.ptp(angles) < _LEAST_TRAVEL:
            raise InputError(
                f'joint {self.name} did not follow its commands: check driver and command_topic'
            )
        times, turns = self._turns(zoom)
        turns -= turns.mean()
        if np.abs(turns).max() < 0.02 * np.ptp(angles):
            raise InputError(f'the picture stood still while joint {self.name} turned')
        direction = np.sqrt(np.mean(turns**2))  # the principal axis
        direction /= abs(direction)
        seen = (turns / direction).real
        seen -= (seen.min() + seen.max()) / 2
        speed = (np.interp(times + 0.06, times, seen) - np.interp(times - 0.06, times, seen)) / 0.12
        # At rest and near a reversal, nothing says on which side of its backlash the camera is.
        slowest, farthest = 0.15 * np.percentile(np.abs(speed), 90), 0.95 * seen.max()

        joint_at, seen_at = PchipInterpolator(joint_times, angles), PchipInterpolator(times, seen)
        delay = _delay(joint_at, seen_at)
        # Only the denser of the two streams is interpolated.
        at = times - delay if len(times) < len(joint_times) else joint_times
        at = at[(at >= max(joint_times[0], times[0] - delay)) & (at <= joint_times[-1])]
        heading = np.interp(at + delay, times, speed, right=0)
        under_way = (np.abs(heading) > slowest) & (np.abs(seen_at(at + delay)) < farthest)
        at, heading = at[under_way], heading[under_way]
        joint = joint_at(at)
        if len(at) < _FEWEST_SAMPLES / 2 or not joint.var():
            return Fit(delay, 1, 1.0)
        terms = [seen_at(at + delay), np.sign(heading), np.ones(len(at))]
        weights = np.linalg.lstsq(np.transpose(terms), joint, rcond=None)[0]
        return Fit(delay, direction / weights[0], (joint - weights @ terms).var() / joint.var())

    def _rekey(self, picture: np.ndarray) -> None:
        self._key, self._homography = picture, STILL
        self._legs.append([])

    def _turns(self, zoom: float) -> tuple[np.ndarray, np.ndarray]:
        times, turns = [], [0j]
        for leg in self._legs:
            start = turns[-1]
            for time, plane in leg:
                times.append(time)
                turns.append(start + np.arctan(abs(plane) / zoom) * np.exp(1j * np.angle(plane)))
        return np.array(times), np.array(turns[1:])


def _delay(joint_at: PchipInterpolator, seen_at: PchipInterpolator) -> float:
    """The first stage's estimate, from the sweep's turns between the pictures."""
    estimator, times = DelayEstimator(0.0), seen_at.x
    joints = joint_at((times[:, None] - DELAYS).clip(*joint_at.x[[0, -1]]))
    turns = np.diff(joints, axis=0), np.diff(seen_at(times)), np.diff(times)
    for by_joint, seen, seconds in zip(*turns, strict=True):
        estimator.add(np.outer(by_joint, (1, 0)), np.array([seen, 0]), seconds, DELAYS < 1)
    return estimator.delay
