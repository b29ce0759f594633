"""The pull of places that the head has not looked at for a while."""

from __future__ import annotations

import math

import numpy as np

from ..geometry.view import Angles, View

_CELLS = 24  # each way across the head's reach
_STALE_TIME = 5.0  # s unseen in which a place has regained half of its pull
_UNVISITED_TIME = 60.0  # s in which a place seen only off centre regains most of its own
_UNVISITED_SHARE = 0.12
_CENTRE = 0.4  # of the field of view


class Curiosity:
    """Keeps, in head-base angles, how long ago each direction in reach was seen and looked at."""

    def __init__(self, reach: tuple[Angles, Angles]) -> None:
        self._low = np.array(reach[0])
        self._cell = np.maximum(np.subtract(reach[1], reach[0]), 1e-9) / _CELLS
        self._centres = self._low[:, None] + self._cell[:, None] * (np.arange(_CELLS) + 0.5)
        self._seen = np.full((_CELLS, _CELLS), -10 * _STALE_TIME)  # by pan, then tilt
        self._visited = np.full((_CELLS, _CELLS), -_UNVISITED_TIME)
        self._pull = np.zeros((_CELLS, _CELLS))

    def see(self, view: View, time: float) -> None:
        """Mark what a clear frame showed."""
        (wide, high), (pans, tilts) = _half_extent(view), self._centres
        for times, share in (self._seen, 1.0), (self._visited, _CENTRE):
            a, b = pans.searchsorted((view.pan - wide * share, view.pan + wide * share))
            c, d = tilts.searchsorted((view.tilt - high * share, view.tilt + high * share))
            times[a:b, c:d] = time

    def oldest(self, time: float) -> float:
        """Seconds since the most neglected direction was seen."""
        return time - float(self._seen.min())

    def pull(self, directions: np.ndarray, view: View, time: float) -> np.ndarray:
        """From 0 to 1: how much that is stale a look in each of (N, 2) directions would show."""
        apart = np.abs(self._centres[:, :, None] - self._centres[:, None])
        shows = apart <= np.array(_half_extent(view))[:, None, None] - self._cell[:, None, None] / 4
        shows |= apart == 0
        # A corner shows in few views, so it counts for more: the looks then tile the reach.
        across, down = shows / shows.sum(1, keepdims=True)
        age = time - self._seen
        stale = across @ (age / (age + _STALE_TIME)) @ down.T
        unvisited = -np.expm1((self._visited - time) / _UNVISITED_TIME)
        self._pull = stale * (1 + _UNVISITED_SHARE * (unvisited - 1)) / max(stale.max(), 1e-9)
        pan, tilt = self._index(directions).T
        pull: np.ndarray = self._pull[pan, tilt]
        return pull

    def slide(self, direction: Angles, radius: float) -> Angles:
        """The best direction close to this one, by the last `pull`: the −∇U of Eq. 1.

        If nothing close is half as good as the best of all, the slide goes on to that.
        """
        low, high = self._index(np.add(direction, [[-radius], [radius]])).tolist()
        near = self._pull[low[0] : high[0] + 1, low[1] : high[1] + 1]
        if near.max() < self._pull.max() / 2:
            low, near = [0, 0], self._pull
        pan, tilt = divmod(int(near.argmax()), near.shape[1])
        return float(self._centres[0, low[0] + pan]), float(self._centres[1, low[1] + tilt])

    def _index(self, directions: np.ndarray) -> np.ndarray:
        index: np.ndarray = ((directions - self._low) / self._cell).clip(0, _CELLS - 1)
        return index.astype(np.intp)


def _half_extent(view: View) -> tuple[float, float]:
    wide, high = view.camera.fov
    if abs(math.sin(view.roll)) > math.sqrt(0.5):
        wide, high = high, wide
    return wide / 2, high / 2
