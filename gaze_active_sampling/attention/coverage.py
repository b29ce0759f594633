"""The memory of when each direction was last seen, and the worth of what has long been unseen."""

from __future__ import annotations

import math

import cv2
import numpy as np

from .context import FrameContext
from .directions import Directions
from .zones import is_ignored

_AROUND = 180  # cells in a full turn
_CELL = math.tau / _AROUND
_STALE_TIME = 5.0  # s in which a place regains half of its worth
_OVERDUE_TIME = 25.0  # s after which a place soon outweighs any number of fresher ones
_OLDEST = 45.0  # s; older places count as this old
_URGENCY = 5.0  # the worth of the best look once some place is that old
_CONTRAST = 3  # a power that sets the best look apart from its neighbours
_DISTANCE_COST = 1.1  # for each radian that the head must turn
_HORIZON = 0.15  # rad
_TRAVEL_TIME = 20.0  # s by which a radian of parallax ages what was seen


class Coverage:
    """Keeps the age of a grid of directions. The grid stays with the scene when the base turns."""

    def __init__(self) -> None:
        self._seen = np.full((_AROUND, _AROUND), -2 * _STALE_TIME)  # by pan, then tilt
        self._time = 0.0

    def advance(self, frame: FrameContext) -> None:
        """Let a frame's time and travel pass."""
        self._time += frame.seconds + _TRAVEL_TIME * frame.travel

    def see(self, frame: FrameContext) -> None:
        """Mark what a frame shows."""
        heading = np.add(frame.cells.angles, frame.info.base_turn)
        pan, tilt = np.rint(heading.T / _CELL).astype(np.intp) % _AROUND
        self._seen[pan, tilt] = self._time

    def survey(self, frame: FrameContext, zones: tuple[float, ...]) -> None:
        """Work out how much that is stale a look in each direction in reach would show."""
        assert frame.workspace.reach
        view, base = frame.info.view, frame.info.base_turn
        (low, top), (high, bottom) = frame.workspace.reach
        if math.isinf(low):
            low, high = view.pan - math.pi, view.pan + math.pi
        pans, tilts = (
            np.arange(round((start + turn) / _CELL), round((end + turn) / _CELL) + 1)
            for start, end, turn in ((low, high, base[0]), (top, bottom, base[1]))
        )
        seen = self._seen.take(pans, 0, mode='wrap').take(tilts, 1, mode='wrap')
        age = np.minimum(self._time - seen, _OLDEST).astype(np.float32)
        grid = pans[:, None] * _CELL - base[0], tilts * _CELL - base[1]
        if zones:
            age[is_ignored(grid, zones)] = 0
        overdue = np.square(np.square(np.square(np.maximum(age / _OVERDUE_TIME, 0.1))))
        stale = age / (age + _STALE_TIME) + overdue * overdue
        wide, tall = view.camera.fov[:: -1 if abs(math.sin(view.roll)) > math.sqrt(0.5) else 1]
        size = _odd(0.85 * tall / _CELL), _odd(0.9 * wide / _CELL)
        # A corner shows in few views, so it counts for more: the looks then tile the reach.
        shown = _sums(stale / _sums(np.ones_like(stale), size), size)
        shown /= 1 + _DISTANCE_COST * np.maximum(
            np.abs(grid[0] - view.pan), np.abs(grid[1] - view.tilt)
        )
        if frame.driving:  # there is no time to see it all, and walkers are near the horizon
            shown /= 1 + (grid[1] / _HORIZON) ** 2
        # The best look is always worth 1, and more once some place has been neglected for long.
        best = 1 + (_URGENCY - 1) * (float(age.max()) / _OLDEST) ** 3
        self._worth = best * (shown / max(float(shown.max()), 1e-9)) ** _CONTRAST
        self._corner = np.array([grid[0][0, 0], grid[1][0]])

    def worth(self, directions: Directions, frame: FrameContext) -> np.ndarray:
        """By the last survey."""
        pan, tilt = np.rint((directions.angles - self._corner).T / _CELL).astype(np.intp)
        columns, rows = self._worth.shape
        pan = pan % _AROUND if columns > _AROUND else pan.clip(0, columns - 1)
        worth: np.ndarray = self._worth[pan % columns, tilt.clip(0, rows - 1)]
        return worth


def _sums(values: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    return cv2.boxFilter(values, -1, size, normalize=False, borderType=cv2.BORDER_CONSTANT)


def _odd(cells: float) -> int:
    return max(2 * round((cells - 1) / 2) + 1, 1)
