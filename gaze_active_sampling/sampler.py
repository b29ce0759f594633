"""The four stages in one object, with no ROS."""

from __future__ import annotations

import math
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np

from .attention.controller import EyeballController
from .attention.regime import RegimeSelector
from .attention.surprise import Surprise
from .errors import InputError
from .geometry.camera import Camera
from .geometry.view import Angles
from .motion.foveation_flow import FoveationFlow
from .settings import Settings
from .signals import SECOND, Frame, Gaze, Pixel

if TYPE_CHECKING:
    from .people.stream import EyeStream


class GazeSampler:
    """Gives a gaze for each frame of a stream.

    Keywords override the preset's parameters. With `drive`, the gaze ranges over all that the head
    can reach and comes with a command for it; without, it stays inside the picture.
    """

    def __init__(
        self,
        preset: str = 'default',
        seed: int = 0,
        faces: bool = False,
        *,
        drive: bool = False,
        **parameters: Any,
    ) -> None:
        self.settings = settings = Settings.load(preset, parameters)
        self._flow = FoveationFlow(settings.flow, settings.camera)
        self._surprise = Surprise(settings.surprise, seed)
        self._regime = RegimeSelector(settings.regime, seed)
        self.controller = EyeballController(
            settings.shift, settings.joints, settings.limits, seed, drive
        )
        self._eyes = _eye_stream() if faces else None
        self._fixation: Pixel | None = None

    def step(
        self,
        image: np.ndarray,
        time: float,
        joints: Angles | None = None,
        camera: Camera | np.ndarray | None = None,
    ) -> Gaze:
        """The gaze for a grey or BGR uint8 image, taken at `time` seconds.

        `joints` is the head's pan and tilt at that time. `camera` is a `Camera` or a 3×3 K.
        """
        if not (isinstance(time, Real) and math.isfinite(time)):
            raise InputError(f'time must be a finite number of seconds, not {time!r}')
        if camera is not None and not isinstance(camera, Camera):
            camera = _camera_from_matrix(camera, image)
        return self.process(Frame(image, round(float(time) * SECOND), joints, camera))

    def process(self, frame: Frame) -> Gaze:
        """`step` for a frame that is stamped in integer nanoseconds."""
        motion = self._flow.step(frame, self._fixation)
        salience = self._surprise.step(motion)
        choice = self._regime.step(salience)
        eyes = self._eyes.step(frame.image, salience) if self._eyes else None
        if frame.joints is not None:
            self.controller.observe_joints(frame.joints, frame.stamp)
        gaze = self.controller.step(choice, eyes, frame.stamp)
        self._fixation = gaze.x, gaze.y
        return gaze


def _eye_stream() -> EyeStream:
    from .people.search import EyeSearch
    from .people.stream import EyeStream

    return EyeStream(EyeSearch())


def _camera_from_matrix(matrix: np.ndarray, image: np.ndarray) -> Camera | None:
    if np.size(matrix) != 9:
        raise InputError(f'camera must be a Camera or a 3x3 matrix, not {type(matrix).__name__}')
    height, width = (*np.shape(image), 0, 0)[:2]
    return Camera.from_info(width, height, np.ravel(matrix).tolist())
