"""Memory that stays with the scene while the camera turns."""

from __future__ import annotations

import math

import numpy as np

from ..geometry.view import View
from ..signals import FrameInfo

_FINEST_CELL = 0.004  # rad; bounds the memory that a long lens takes


class Panorama:
    """A few numbers for every direction, all zero until that direction is first seen.

    Directions are head-base angles plus the base's own turn. Values are copied between the sphere
    and the view, never interpolated, so they stay sharp however often the head turns.
    """

    def __init__(self, channels: int) -> None:
        self._channels = channels
        self._layout: tuple[object, ...] = ()
        self._cell, self._around = 0.0, 0  # a cell's angle, and how many make a turn
        self._sphere = np.empty((0, channels), np.float32)
        self._index = np.empty(0, np.intp)  # each map cell's place on the sphere
        self._tilt = math.nan

    def recall(self, info: FrameInfo, shape: tuple[int, ...]) -> np.ndarray:
        """The (channels, cells) values for a map of `shape` over the frame, to update in place."""
        view = info.view
        heading = view.pan + info.base_turn[0], view.tilt + info.base_turn[1]
        if (view.camera, shape) != self._layout:
            self._lay_out(view, shape)
        elif math.dist(heading, self._heading) < self._cell / 2:
            return self._visible
        else:
            self._sphere[self._index] = self._visible.T
        if view.tilt != self._tilt:
            self._tilt = view.tilt
            self._angles = View(self._camera, 0.0, view.tilt, view.roll).angles(self._pixels).T
        columns = np.floor((self._angles[0] + heading[0]) / self._cell).astype(np.intp)
        rows = np.floor((self._angles[1] + info.base_turn[1]) / self._cell).astype(np.intp)
        self._index = rows % self._around * self._around + columns % self._around
        self._heading: tuple[float, float] = heading
        self._visible: np.ndarray = self._sphere.take(self._index, axis=0).T.copy()
        return self._visible

    def _lay_out(self, view: View, shape: tuple[int, ...]) -> None:
        self._layout = view.camera, shape
        self._camera = view.camera.resized(shape[1], shape[0])
        self._pixels = self._camera.every_pixel()
        self._tilt = math.nan
        # No finer than the map, or turning would uncover cells that the map had skipped.
        cell = max(1 / min(self._camera.fx, self._camera.fy), _FINEST_CELL)
        if abs(cell - self._cell) > 0.05 * cell:
            self._around = math.ceil(math.tau / cell)
            self._cell = math.tau / self._around
            # The system hands out zeros a page at a time, so directions never seen cost nothing.
            self._sphere = np.zeros((self._around**2, self._channels), np.float32)
