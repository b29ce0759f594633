"""The first stage: from frames to motion energy."""

from __future__ import annotations

import math

import cv2
import numpy as np

from ..geometry.camera import Camera
from ..geometry.lens import Lens
from ..geometry.view import Angles, View, checked_angles
from ..signals import Frame, FrameInfo, Motion, Pixel, checked_shape
from ..stage import period
from .alignment import STILL, warp
from .delay_estimator import DelayEstimator
from .ego_motion import EgoMotion
from .flow import mean_flow
from .foveation import CELL, Fovea, shrink, working_size
from .light import dimness, local_contrast, relight
from .noise import FASTEST_CLEAR, noise_floor
from .parameters import CameraParameters, FlowParameters
from .pose_filter import PoseFilter
from .reference_frames import Reference, ReferenceFrames

_UNKNOWN = -1.0
_NEIGHBOURS = np.ones((3, 3), np.uint8)


class FoveationFlow:
    """Foveates each pair of frames, cancels the camera's motion and measures what is left."""

    def __init__(self, params: FlowParameters, camera: CameraParameters) -> None:
        self._params, self._mounting = params, camera
        self._roll = camera.camera_roll
        self._fov = camera.horizontal_fov
        self._head = PoseFilter(camera.picture_delay)
        self._ego = EgoMotion(self._head, camera.camera_roll, params.stabilise)
        self._camera: Camera | None = None
        self._baseline = ReferenceFrames(params.flow_baseline)
        self._stamp = 0
        self._number = -1
        self._resets = 0

    def configure(self, params: FlowParameters, camera: CameraParameters) -> None:
        """Take new parameters. A learnt delay or field of view stays unless its own one changed."""
        if camera.horizontal_fov != self._mounting.horizontal_fov:
            self._fov = camera.horizontal_fov
        if camera.picture_delay != self._mounting.picture_delay:
            self._head.agreement = DelayEstimator(camera.picture_delay)
        if (params, camera.camera_roll) != (self._params, self._roll):
            self._ego = EgoMotion(self._head, camera.camera_roll, params.stabilise)
            self._baseline = ReferenceFrames(params.flow_baseline)
            self._camera = None
        self._params, self._mounting, self._roll = params, camera, camera.camera_roll

    def observe_joints(self, stamp: int, angles: Angles) -> None:
        """Take pan and tilt at any rate, stamped by the frames' clock."""
        self._head.joints.add(stamp, checked_angles(angles, 'joints'))

    def step(self, frame: Frame, fixation: Pixel | None = None) -> Motion:
        """The motion since the last frame, seen from `fixation` (None: the centre)."""
        height, width = checked_shape(frame.image)
        joints = None if frame.joints is None else checked_angles(frame.joints, 'joints')
        last = self._camera
        if last and ((last.width, last.height) != (width, height) or frame.stamp < self._stamp):
            self._resets += 1
            self._ego.restart()
            fixation = None
        camera = self._use_camera(frame.camera, width, height)
        if joints is not None:
            self._head.joints.add(frame.stamp, joints)

        ideal = self._lens.ideal
        picture = self._lens.undistort(shrink(frame.image, (ideal.width, ideal.height)))
        contrast = local_contrast(picture) if self._params.adapt_to_light else picture
        step = self._ego.step(contrast, ideal, frame.stamp, period(self._stamp, frame.stamp))
        later = picture.astype(np.float32)
        earlier = self._baseline.advance(later, frame.stamp, step)
        clear = earlier is not None and earlier.sweep < FASTEST_CLEAR
        if earlier and step.alignment:
            x, y = fixation or (width / 2, height / 2)
            fixation = x * ideal.width / width, y * ideal.height / height
            energy = self._energy(earlier, later, step.alignment.anchors, fixation)
            if not clear:
                energy[energy == 0] = _UNKNOWN
        else:
            energy = np.full(self._lens.covered.shape, _UNKNOWN, np.float32)
        self._stamp = frame.stamp
        self._number += 1

        pan, tilt = self._head.pose.tolist()
        base_pan, base_tilt = self._head.base_turn.tolist()
        info = FrameInfo(
            number=self._number,
            resets=self._resets,
            stamp=frame.stamp,
            view=View(camera, pan, tilt, self._roll),
            has_joints=bool(self._head.joints),
            clear=clear,
            base_turn=(base_pan, base_tilt),
            delay=self._head.agreement.delay,
            reversals=self._head.reversals,
        )
        return Motion(info, energy)

    def _use_camera(self, given: Camera | None, width: int, height: int) -> Camera:
        if given is not None:
            camera = given.resized(width, height)
        else:
            if self._head.joints and (error := self._head.take_focal_error()) != 1:
                self._fov = min(max(2 * math.atan(math.tan(self._fov / 2) / error), 0.02), 3.0)
            camera = Camera.from_fov(width, height, self._fov)
        if camera != self._camera:
            params = self._params
            size = working_size(width, height, params.working_width)
            self._lens = Lens(camera.resized(*size), (size[0] // CELL, size[1] // CELL))
            self._fovea = Fovea(size, params.fovea_size, params.peripheral_blur)
            self._camera = camera
        return camera

    def _energy(
        self, reference: Reference, later: np.ndarray, anchors: np.ndarray, fixation: Pixel
    ) -> np.ndarray:
        """‖μ‖² in each cell, less the noise."""
        params, homography = self._params, reference.homography
        height, width = later.shape
        cells = width // CELL, height // CELL
        earlier = warp(reference.picture, homography, later)
        noise = params.flow_image_noise
        if params.adapt_to_light:
            earlier = relight(earlier, later)
            noise *= dimness(later) ** 2
        # Both frames are seen from one fixation, or each gaze shift would show up as motion.
        mean = self._fovea.foveate(cv2.addWeighted(earlier, 0.5, later, 0.5, 0), fixation)
        change = self._fovea.foveate(later - earlier, fixation)
        u, v = mean_flow(mean, change, params.flow_model_noise, noise, params.flow_prior)
        energy = cv2.resize(u * u + v * v, cells, interpolation=cv2.INTER_AREA)

        if params.motion_floor:
            floor = noise_floor(energy, anchors, params.motion_floor, reference.sweep)
            energy = np.maximum(energy - floor, 0)
        if homography is not STILL:
            energy[~_shared_cells(homography, self._lens.covered)] = _UNKNOWN
        return self._lens.distort(energy)


def _shared_cells(homography: np.ndarray, covered: np.ndarray) -> np.ndarray:
    """Which cells both frames cover, with a cell to spare."""
    scale = np.array([CELL, CELL, 1.0])
    in_cells = homography / scale[:, None] * scale
    earlier = cv2.warpPerspective(covered, in_cells, covered.shape[::-1], flags=cv2.INTER_NEAREST)
    return cv2.erode(earlier & covered, _NEIGHBOURS, borderValue=(0,)).view(bool)
