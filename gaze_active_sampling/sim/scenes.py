"""Scenes made from recordings, and the choice between those and the generated one."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np

from ..errors import InputError
from ..geometry.camera import Camera
from ..geometry.view import View
from ..media.recording import open_recording
from ..media.source import Recording
from ..signals import SECOND, Frame
from .scene import Scene
from .square import Square

_WIDEST_FLAT, _TURN_TOLERANCE = 3.0, 0.02  # rad
_PER_RADIAN = np.array([-1 / math.tau, 1 / math.pi])  # of an equirectangular picture's sides
_STILL_DURATION = 10.0  # s, for a single picture


class RecordedScene(Scene):
    """A recording, taken as a flat picture `fov` wide. Frames are decoded as time passes.

    With a `fov` of a full turn it is an equirectangular picture of the whole sphere, whatever its
    shape. `boxes` holds each frame's targets, as rows of left, top, width and height.
    """

    def __init__(
        self,
        recording: Recording | str | Path,
        fov: float = math.pi / 2,
        boxes: Mapping[int, np.ndarray] | None = None,
    ) -> None:
        self.wraps = abs(fov - math.tau) < _TURN_TOLERANCE
        if not (self.wraps or 0 < fov <= _WIDEST_FLAT):
            raise InputError(
                f'a scene is flat and up to {_WIDEST_FLAT} rad wide, or 6.28 for 360°, not {fov}'
            )
        if not isinstance(recording, Recording):
            recording = open_recording(recording)
        self._recording, self._fov, self._boxes = recording, fov, boxes or {}
        self._frames = self._for_ever()
        # A late picture looks back in time, so the last second of frames is kept.
        self._recent = deque([next(self._frames), next(self._frames)])
        period = self._recent[1][0]
        count = self._recording.count or 1
        self.duration = count * period if count > 1 else _STILL_DURATION

    def picture(self, time: float) -> np.ndarray:
        return self._frame_at(time)[1].image

    def locate(self, angles: np.ndarray) -> np.ndarray:
        if self.wraps:
            return (angles * _PER_RADIAN + 0.5) * self._size() - 0.5
        return self._view().pixels(angles)

    def targets(self, time: float) -> np.ndarray:
        left, top, width, height = self._boxes.get(self._frame_at(time)[0], np.empty((0, 4))).T
        x, y = left + width / 2, top + height / 2
        edges = (left + width, y), (x, top), (left, y), (x, top + height)
        return np.column_stack(
            [self._angles(np.column_stack(edge))[:, i % 2] for i, edge in enumerate(edges)]
        )

    def _angles(self, pixels: np.ndarray) -> np.ndarray:
        if self.wraps:
            return ((pixels + 0.5) / self._size() - 0.5) / _PER_RADIAN
        return self._view().angles(pixels)

    def _frame_at(self, time: float) -> tuple[int, Frame]:
        recent, time = self._recent, time + 1e-6
        while recent[-1][0] <= time:
            recent.append(next(self._frames))
            while len(recent) > 2 and recent[1][0] < time - 1:
                recent.popleft()
        return next((entry for entry in reversed(recent) if entry[0] <= time), recent[0])[1:]

    def _size(self) -> tuple[int, int]:
        height, width = self._recent[-2][2].image.shape[:2]
        return width, height

    def _view(self) -> View:
        return View(Camera.from_fov(*self._size(), self._fov))

    def _for_ever(self) -> Iterator[tuple[float, int, Frame]]:
        """Each frame with its time and its number, round and round."""
        time, period = 0.0, 1.0
        while True:
            last = None
            for number, frame in self._recording.numbered():
                if last:
                    period = min(max((frame.stamp - last.stamp) / SECOND, 1e-3), 1.0)
                    time += period
                last = frame
                yield time, number, frame
            time += period


def open_scene(path: str | Path | None, seed: int = 0, fov: float = math.pi / 2) -> Scene:
    """A recording as a scene `fov` wide, or the generated square if there is no path."""
    return RecordedScene(path, fov) if path else Square(seed)
