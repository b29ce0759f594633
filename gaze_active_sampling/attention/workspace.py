"""The space that the gaze walks in: the picture, or all that a driven head can reach."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..geometry.view import Angles, View
from .directions import Directions
from .stable import reflect

_FOA = 1 / 8  # of the view's short side
# What is left of the worth of a place that the gaze must jump to, that the head must turn to,
# and that the head can see but cannot face.
_AFTER_A_JUMP = 0.75
_AFTER_A_TURN = 0.3
_OUT_OF_REACH = 0.1
_BEYOND = 0.35  # FOA past a limit at which a place begins to be out of reach
_HERE = 0.9  # FOA


@dataclass(frozen=True)
class Workspace:
    """One frame's view, and the head's reach if it is free to move."""

    view: View
    reach: tuple[Angles, Angles] | None  # the least pan and tilt, and the greatest

    @cached_property
    def foa(self) -> float:
        """The radius of the focus of attention, in radians."""
        return _FOA * min(self.view.camera.fov)

    def walk(self, origin: Angles, shifts: np.ndarray) -> Directions:
        """The directions x + ξ (Eq. 10) for (N, 2) shifts in FOA, reflected at the borders."""
        camera = self.view.camera
        if not self.reach:
            pixels = shifts * (_FOA * min(camera.width, camera.height)) + self.view.pixel(origin)
            last = np.array([camera.width - 1.0, camera.height - 1.0])
            return Directions(self.view.angles(reflect(pixels, np.zeros(2), last)))
        # The gaze goes a little further than the head, which still sees what lies there.
        low, high = np.add(self.reach, [[-3 * self.foa], [3 * self.foa]])
        if math.isinf(low[0]):
            low[0], high[0] = origin[0] - math.pi, origin[0] + math.pi
        return Directions(reflect(shifts * self.foa + origin, low, high))

    def ease(self, directions: Directions, gaze: Angles) -> np.ndarray:
        """From 0 to 1: how little it costs to go from the gaze to each direction.

        A forager stays longer in a patch when travel is dear, and so does a head.
        """
        here = directions.near(*gaze, _HERE * self.foa)
        if not self.reach:
            return _AFTER_A_JUMP + (1 - _AFTER_A_JUMP) * here
        (left, top), (right, bottom) = self.reach
        pan, tilt = directions.pan, directions.tilt
        beyond = (pan - pan.clip(left, right)) ** 2 + (tilt - tilt.clip(top, bottom)) ** 2
        within = _OUT_OF_REACH + (1 - _OUT_OF_REACH) * np.exp(
            beyond / (-2 * (_BEYOND * self.foa) ** 2)
        )
        ease: np.ndarray = (_AFTER_A_TURN + (1 - _AFTER_A_TURN) * here) * within
        return ease
