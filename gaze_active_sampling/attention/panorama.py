"""Memory that stays with the scene while the camera turns."""

from __future__ import annotations

import math

import numpy as np

from ..geometry.view import View
from ..signals import FrameInfo

_COARSEST = 1.3  # of the sphere's cells, over the map's
_FINEST_CELL = 0.004  # rad; bounds the memory that a long lens takes


class Panorama:
    """A few numbers for every direction, all zero until that direction is first seen.

    Directions are head-base angles plus the base's own turn. Values are copied between the sphere
    and the view, never interpolated, so they stay sharp however often the head turns. A zoom
    changes the size of the sphere's cells, and the values are copied to the new ones.
    """

    def __init__(self, channels: int) -> None:
        self._channels = channels
        self._layout: tuple[object, ...] = ()
        self._cell, self._around = 0.0, 0  # a cell's angle, and how many make a turn
        self._sphere = np.empty((0, channels), np.float32)
        self._used = np.empty(0, bool)  # the sphere's rows that have been seen
        self._visible = np.empty((channels, 0), np.float32)
        self._heading = 0.0, 0.0
        self._index = np.empty(0, np.intp)  # each map cell's place on the sphere
        self._tilt = math.nan

    def recall(self, info: FrameInfo, shape: tuple[int, ...]) -> np.ndarray:
        """The (channels, cells) values for a map of `shape` over the frame, to update in place."""
        view = info.view
        heading = view.pan + info.base_turn[0], view.tilt + info.base_turn[1]
        same = (view.camera, shape) == self._layout
        if same and math.dist(heading, self._heading) < self._cell / 2:
            return self._visible
        self._sphere[self._index] = self._visible.T
        if not same:
            self._lay_out(view, shape)
        if view.tilt != self._tilt:
            self._tilt = view.tilt
            self._angles = View(self._camera, 0.0, view.tilt, view.roll).angles(self._pixels).T
        columns = np.floor((self._angles[0] + heading[0]) / self._cell).astype(np.intp)
        rows = np.floor((self._angles[1] + info.base_turn[1]) / self._cell).astype(np.intp)
        rows %= self._around
        self._used[rows] = True
        self._index = rows * self._around + columns % self._around
        self._heading = heading
        self._visible = self._sphere.take(self._index, axis=0).T.copy()
        return self._visible

    def _lay_out(self, view: View, shape: tuple[int, ...]) -> None:
        self._layout = view.camera, shape
        self._camera = view.camera.resized(shape[1], shape[0])
        self._pixels = self._camera.every_pixel()
        self._tilt = math.nan
        # No finer than the map, or turning would uncover cells that the map had skipped.
        cell = max(1 / min(self._camera.fx, self._camera.fy), _FINEST_CELL)
        if not 0.95 * cell <= self._cell <= _COARSEST * cell:
            # A lens that has zoomed once may go on, so leave room for that.
            self._resample(math.ceil(math.tau / (cell * 1.1 if self._around else cell)))

    def _resample(self, around: int) -> None:
        # The system hands out zeros a page at a time, so directions never seen cost nothing.
        sphere, used = (
            np.zeros((around, around, self._channels), np.float32),
            np.zeros(around, bool),
        )
        if self._around:
            nearest = ((np.arange(around) + 0.5) * self._around / around).astype(np.intp)
            used = self._used[nearest]
            sphere[used] = self._sphere[nearest[used, None] * self._around + nearest]
        self._sphere, self._used = sphere.reshape(-1, self._channels), used
        self._around, self._cell = around, math.tau / around
