"""The first stage: from frames to motion energy."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..geometry.camera import Camera
from ..geometry.joints import JointFilter
from ..geometry.lens import Lens
from ..geometry.view import Angles, View, checked_angles
from ..signals import SECOND, Frame, FrameInfo, Motion, Pixel, checked_shape
from .delay_estimator import DelayEstimator
from .ego_motion import FASTEST_CLEAR, EgoMotion, Step
from .fixed_pattern import FixedPattern
from .flow import FlowEnergy
from .focal_length import FocalLength
from .foveation import CELL, UNKNOWN, Pictures, check_unknown, pictures_of, working_size
from .freeze import FreezeDetector
from .light import local_contrast
from .movers import MoverEnergy
from .parallax import Parallax
from .parameters import CameraParameters, FlowParameters
from .pose_filter import PoseFilter

_SETTLING_TIME = 0.3  # s of rest after which frames may be passed over
_TREMOR = 10.0  # px/s at which a camera still counts as resting


class _Measurement(NamedTuple):
    stamp: int
    camera: Camera
    energy: np.ndarray
    clear: bool
    stale: float  # s for which the camera has been frozen


class FoveationFlow:
    """Shrinks each frame, cancels the camera's own motion and measures what is left.

    `joints` decides which joint readings are believed.
    """

    def __init__(
        self, params: FlowParameters, camera: CameraParameters, joints: JointFilter | None = None
    ) -> None:
        self._believable = joints or JointFilter()
        self._params, self._mounting = params, camera
        self._head = PoseFilter(camera.picture_delay)
        self._focal = FocalLength(camera.horizontal_fov)
        self._parallax = Parallax()
        self._shape: tuple[int, int] | None = None
        self._rested = 0.0  # s
        self._stamp = 0
        self._number = -1
        self._resets = 0

    def configure(self, params: FlowParameters, camera: CameraParameters) -> None:
        """Take new parameters. A learnt delay or field of view stays unless its own one changed."""
        if camera.horizontal_fov != self._mounting.horizontal_fov:
            self._focal = FocalLength(camera.horizontal_fov)
        if camera.picture_delay != self._mounting.picture_delay:
            self._head.agreement = DelayEstimator(camera.picture_delay)
        changed = (params, camera.camera_roll) != (self._params, self._mounting.camera_roll)
        self._params, self._mounting = params, camera
        if changed and self._shape:
            self._start(*self._shape)

    def observe_joints(self, stamp: int, angles: Angles) -> None:
        """Take pan and tilt at any rate, stamped by the frames' clock."""
        believed = self._believable.believe(stamp, checked_angles(angles, 'joints'))
        if believed is not None:
            self._head.observe(stamp, believed)

    def step(self, frame: Frame, fixation: Pixel | None = None) -> Motion:
        """The motion since the last frame, seen from `fixation` (None: the centre)."""
        height, width = checked_shape(frame.image)
        joints = None if frame.joints is None else checked_angles(frame.joints, 'joints')
        check_unknown(frame)
        fresh = self._shape != (height, width) or frame.stamp < self._stamp
        if fresh and self._shape:
            self._resets, fixation = self._resets + 1, None
            self._believable.reset()
        if joints is not None:
            self.observe_joints(frame.stamp, joints)
        if fresh:
            self._start(height, width)
            self._head.restart(frame.stamp)
        self._stamp = frame.stamp
        self._number += 1

        if not self._can_repeat(frame):
            self._latest = self._measure(frame, fixation or (width / 2, height / 2))
        latest = self._latest
        return Motion(self._info(latest), latest.energy, self._parallax.travel)

    def _can_repeat(self, frame: Frame) -> bool:
        """Whether the camera rests, and the last measurement is fresh enough to serve again."""
        if self._rested < _SETTLING_TIME:
            return False
        latest = self._latest
        return (
            0 < frame.stamp - latest.stamp < self._params.rest_period * SECOND
            and self._optics(frame)[0] == latest.camera
            and not self._head.expected_turn(latest.stamp, frame.stamp).any()
        )

    def _measure(self, frame: Frame, fixation: Pixel) -> _Measurement:
        taken = pictures_of(frame, self._size)
        pictures = self._fixed.remove(taken)
        camera, lens, step = self._follow_camera(frame, pictures)
        self._learn_fixed(taken.working, step)
        (width, height), parallax = self._size, self._parallax.evidence
        fixation = fixation[0] * width / camera.width, fixation[1] * height / camera.height
        if isinstance(self._energy, FlowEnergy):
            energy, sharp = (
                self._energy.step(pictures, step, lens, fixation),
                step.sweep < FASTEST_CLEAR,
            )
        else:
            energy = self._energy.step(pictures, step, lens, fixation, parallax)
            sharp = self._energy.is_sharp
        clear = energy is not None and sharp
        if energy is None:
            energy = np.full((height // CELL, width // CELL), UNKNOWN, np.float32)
        resting = step.measured and parallax is None and step.shift < _TREMOR * step.seconds
        self._rested = self._rested + step.seconds if resting and step.expected is None else 0.0
        stale = 0.0
        if self._head.joints:
            pose = self._head.by_joints(frame.stamp)
            stale = self._freeze.staleness(taken.working, frame.stamp, pose)
        return _Measurement(frame.stamp, camera, energy, clear, stale)

    def _start(self, height: int, width: int) -> None:
        """Forget the earlier pictures."""
        params, self._shape = self._params, (height, width)
        self._size = working_size(width, height, params.working_width)
        self._ego = EgoMotion(self._head, self._mounting.camera_roll, params.stabilise)
        self._energy = (FlowEnergy if params.plain_flow else MoverEnergy)(params, self._size)
        self._fixed = FixedPattern(self._size)
        self._rested = 0.0
        self._freeze: FreezeDetector = FreezeDetector()
        self._parallax.restart()

    def _follow_camera(self, frame: Frame, pictures: Pictures) -> tuple[Camera, Lens, Step]:
        """The camera's intrinsics at this frame, and its motion since the last."""
        params, parallax, focal = self._params, self._parallax, self._focal
        camera, lens = self._optics(frame)
        picture = lens.undistort(pictures.working)
        contrast = local_contrast(picture) if params.adapt_to_light else picture
        step = self._ego.step(contrast, lens.ideal, frame.stamp, parallax.evidence is not None)
        if params.stabilise and not params.plain_flow:
            parallax.step(contrast, lens.ideal, frame.stamp, step, bool(self._head.joints))
        if frame.camera is None:
            focal.follow(step, parallax.evidence is not None)
            focal.scale(self._head.take_focal_error())
            camera, lens = self._optics(frame)
            self._ego.relabel(lens.ideal)
        return camera, lens, step

    def _learn_fixed(self, picture: np.ndarray, step: Step) -> None:
        if self._params.plain_flow:
            return
        if step.expected is not None:
            self._fixed.learn(picture, step.expected, step.seconds, joints=True)
        elif step.alignment and step.shift:
            self._fixed.learn(picture, step.alignment.homography, step.seconds, joints=False)

    def _optics(self, frame: Frame) -> tuple[Camera, Lens]:
        height, width = frame.image.shape[:2]
        return _optics(frame.camera or self._focal.fov, width, height, self._size)

    def _info(self, latest: _Measurement) -> FrameInfo:
        head = self._head
        (pan, tilt), (base_pan, base_tilt) = head.pose.tolist(), head.base_turn.tolist()
        return FrameInfo(
            number=self._number,
            resets=self._resets,
            stamp=self._stamp,
            view=View(latest.camera, pan, tilt, self._mounting.camera_roll),
            has_joints=bool(head.joints),
            clear=latest.clear,
            base_turn=(base_pan, base_tilt),
            delay=head.agreement.delay + latest.stale,
            reversals=head.reversals,
        )


@lru_cache(maxsize=8)
def _optics(
    given: Camera | float, width: int, height: int, size: tuple[int, int]
) -> tuple[Camera, Lens]:
    """The camera at the frame's size, from itself or its field of view, and its working lens."""
    if isinstance(given, Camera):
        camera = given.resized(width, height)
    else:
        camera = Camera.from_fov(width, height, given)
    return camera, Lens(camera.resized(*size), (size[0] // CELL, size[1] // CELL))
