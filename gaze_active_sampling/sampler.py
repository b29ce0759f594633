"""The four stages in one object, with no ROS."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np

from .attention.controller import EyeballController
from .attention.cues import placed
from .attention.regime import RegimeSelector
from .attention.sources import Source
from .attention.surprise import Surprise
from .errors import InputError
from .geometry.camera import Camera
from .geometry.view import Angles
from .motion.foveation_flow import FoveationFlow
from .settings import Settings
from .signals import SECOND, Frame, Gaze, Pixel

if TYPE_CHECKING:
    from .people.search import EyeSearch
    from .people.stream import EyeStream


class GazeSampler:
    """Gives a gaze for each frame of a stream.

    Keywords override the preset's parameters. With `drive`, the gaze ranges over all that the head
    can reach and comes with a command for it; without, it stays inside the picture. `sources` add
    to the priority map. Angles are radians in head-base angles.
    """

    def __init__(
        self,
        preset: str = 'default',
        seed: int = 0,
        faces: bool = False,
        *,
        drive: bool = False,
        sources: Sequence[Source] = (),
        **parameters: Any,
    ) -> None:
        self.settings = settings = Settings.load(preset, parameters)
        self._preset, self._overrides = preset, parameters
        believable = settings.limits.joint_filter(settings.joints)
        self._flow = FoveationFlow(settings.flow, settings.camera, believable)
        self._surprise = Surprise(settings.surprise, seed)
        self._regime = RegimeSelector(settings.regime, seed)
        self.controller = EyeballController(
            settings.shift, settings.joints, settings.limits, seed, drive, sources
        )
        self._eyes = _eye_stream(settings) if faces else None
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
        if camera is not None and not isinstance(camera, Camera):
            camera = _camera_from_matrix(camera, image)
        return self.process(Frame(image, _stamp(time), joints, camera))

    def process(self, frame: Frame) -> Gaze:
        """`step` for a frame that is stamped in integer nanoseconds."""
        motion = self._flow.step(frame, self._fixation)
        salience = self._surprise.step(motion)
        choice = self._regime.step(salience)
        eyes = self._eyes.step(frame.image, salience) if self._eyes else None
        if frame.joints is not None:
            self.controller.observe_joints(frame.joints, frame.stamp)
        self.controller.observe_travel(motion.travel)
        gaze = self.controller.step(choice, eyes, frame.stamp)
        self._fixation = gaze.x, gaze.y
        return gaze

    def set(self, **parameters: Any) -> None:
        """Change parameters, `preset` and `faces` among them. A refused change changes nothing.

        A new preset gives its values to the parameters that were never set.
        """
        if fixed := {'seed', 'drive', 'sources'} & parameters.keys():
            raise InputError(f'{min(fixed)} cannot change while running: make a new GazeSampler')
        preset = parameters.pop('preset', self._preset)
        faces = parameters.pop('faces', self._eyes is not None)
        if not isinstance(faces, bool):
            raise InputError(f'faces must be true or false, not {faces!r}')
        overrides = self._overrides | parameters
        settings = Settings.load(preset, overrides)
        self.settings.check_change(settings)
        if not faces:
            self._eyes = None
        elif self._eyes is None:
            self._eyes = _eye_stream(settings)
        elif settings.eyes != self.settings.eyes:
            self._eyes.configure(_eye_search(settings))
        self._flow.configure(settings.flow, settings.camera)
        self._surprise.configure(settings.surprise)
        self._regime.configure(settings.regime)
        self.controller.configure(settings.shift, settings.joints, settings.limits)
        self.settings, self._preset, self._overrides = settings, preset, overrides

    def look_at(self, pan: float, tilt: float, duration: float | None = None) -> None:
        """Face a direction, and stay for `duration` or `directed_time` once the head is there."""
        self.controller.look_at(pan, tilt, duration)

    def cue(self, pan: float, tilt: float, strength: float = 1.0, duration: float = 3.0) -> None:
        """Let a direction compete for the gaze for `duration` seconds. A new mover has 1."""
        self.controller.cue(pan, tilt, strength, duration)

    def detect(self, boxes: Iterable[Sequence[Any]], time: float | None = None) -> None:
        """Let a detector's boxes compete for the gaze, in place of its last.

        A box is (left, top, width, height) in pixels, then optionally its class and its score.
        `time` is that of the picture that they were found in, by default the last.
        """
        stamp = None if time is None else _stamp(time)
        if (view := self.controller.view_at(stamp)) is None:
            raise InputError(f'no picture of the time {time} is known to place the boxes by')
        self.controller.detect([placed(view, box) for box in boxes])

    def attend(self, id: int | None) -> None:
        """Stay with the person of this id until they leave. None releases them."""
        self.controller.attend(id)

    def park(self) -> None:
        """Go to `home`, and hold there until `enable(True)`."""
        self.controller.park()

    def enable(self, enabled: bool) -> None:
        """Hold the head or free it. Freeing it clears a fault and ends parking."""
        self.controller.enable(enabled)


def _stamp(time: float) -> int:
    if not (isinstance(time, Real) and math.isfinite(time)):
        raise InputError(f'time must be a finite number of seconds, not {time!r}')
    return round(float(time) * SECOND)


def _eye_search(settings: Settings) -> EyeSearch:
    from .people.search import EyeSearch

    return EyeSearch(settings.eyes.eye_model)


def _eye_stream(settings: Settings) -> EyeStream:
    from .people.stream import EyeStream

    return EyeStream(_eye_search(settings))


def _camera_from_matrix(matrix: np.ndarray, image: np.ndarray) -> Camera | None:
    if np.size(matrix) != 9:
        raise InputError(f'camera must be a Camera or a 3x3 matrix, not {type(matrix).__name__}')
    height, width = (*np.shape(image), 0, 0)[:2]
    return Camera.from_info(width, height, np.ravel(matrix).tolist())
