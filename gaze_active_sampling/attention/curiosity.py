"""The pull of places that the head has not looked at for a while."""

from __future__ import annotations

import math

import numpy as np

from ..head.view import Angles, View

_CELLS = 24  # each way across the head's reach
_STALE_TIME = 4.0  # s unseen in which a place has regained most of its pull
_UNVISITED_TIME = 40.0  # s; the same for a place that was seen, but only from the corner of the eye
_UNVISITED_SHARE = 0.25
_USABLE = 0.9  # of the field of view; an event on the very edge is easily missed


class Curiosity:
    """Keeps, in head-base angles, how long ago each direction in reach was seen and looked at."""

    def __init__(self, reach: tuple[Angles, Angles]) -> None:
        centres = (np.arange(_CELLS) + 0.5) / _CELLS
        self._pans, self._tilts = (
            low + centres * (high - low) for low, high in zip(*reach, strict=True)
        )
        # Nothing has been seen yet.
        self._seen = np.full((_CELLS, _CELLS), -10 * _STALE_TIME)
        self._visited = np.full((_CELLS, _CELLS), -_UNVISITED_TIME)

    def see(self, view: View, time: float) -> None:
        """Mark what a clear frame showed."""
        wide, high = _half_extent(view)
        for times, share in (self._seen, 1.0), (self._visited, 0.4):
            left, right = self._pans.searchsorted(
                (view.pan - wide * share, view.pan + wide * share)
            )
            top, bottom = self._tilts.searchsorted(
                (view.tilt - high * share, view.tilt + high * share)
            )
            times[top:bottom, left:right] = time

    def pull(self, directions: np.ndarray, view: View, time: float) -> np.ndarray:
        """From 0 to 1: how much that is stale a look in each of (N, 2) directions would show."""
        wide, high = _half_extent(view)
        across = np.abs(directions[:, :1] - self._pans)
        down = np.abs(directions[:, 1:] - self._tilts)
        stale = -np.expm1((self._seen - time) / _STALE_TIME)
        columns, rows = (
            across <= np.maximum(across.min(1, keepdims=True), wide),
            down <= np.maximum(down.min(1, keepdims=True), high),
        )
        shown = ((rows @ stale) * columns).sum(1) / (rows.sum(1) * columns.sum(1)).max()
        unvisited = -np.expm1(
            (self._visited[down.argmin(1), across.argmin(1)] - time) / _UNVISITED_TIME
        )
        pull: np.ndarray = shown + _UNVISITED_SHARE * (unvisited - shown)
        return pull


def _half_extent(view: View) -> tuple[float, float]:
    wide, high = view.camera.fov
    if abs(math.sin(view.roll)) > math.sqrt(0.5):
        wide, high = high, wide
    return _USABLE * wide / 2 / max(math.cos(view.tilt), 0.3), _USABLE * high / 2
