"""The space that the gaze walks in: the picture, or all that a driven head can reach."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..head.view import Angles, View
from .stable import reflect

_FOA = 1 / 8  # of the short side


@dataclass(frozen=True)
class Arena:
    """One frame's view, and the head's reach if it is free to move."""

    view: View
    reach: tuple[Angles, Angles] | None

    @property
    def foa(self) -> float:
        """The radius of the focus of attention, in radians."""
        return _FOA * min(self.view.camera.fov)

    def walk(self, origin: np.ndarray, shifts: np.ndarray) -> np.ndarray:
        """The directions x + ξ (Eq. 10) for (N, 2) shifts in FOA, reflected at the borders."""
        if self.reach:
            low, high = np.array(self.reach)
            return reflect(np.clip(origin, low, high) + shifts * self.foa, low, high)
        camera = self.view.camera
        size = np.array([camera.width, camera.height])
        pixels = self.view.pixels(origin[None]) + shifts * (_FOA * size.min())
        return self.view.angles(reflect(pixels, np.zeros(2), size - 1.0))

    def beyond_reach(self, directions: np.ndarray) -> np.ndarray:
        """How far each of (N, 2) directions lies past the head's limits, in radians."""
        if not self.reach:
            return np.zeros(len(directions))
        beyond: np.ndarray = np.hypot(*(directions - np.clip(directions, *self.reach)).T)
        return beyond
