"""The space that the gaze walks in: the picture, or all that a driven head can reach."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from ..control.parameters import LimitParameters
from ..geometry.view import Angles, View
from .stable import reflect

_FOA = 1 / 8  # of the short side
_BEYOND = 1.2  # FOA


@dataclass(frozen=True)
class Workspace:
    """One frame's view, and the head's reach if it is free to move."""

    view: View
    reach: tuple[Angles, Angles] | None  # the least pan and tilt, and the greatest
    limits: LimitParameters

    @property
    def foa(self) -> float:
        """The radius of the focus of attention, in radians."""
        return _FOA * min(self.view.camera.fov)

    def walk(self, origin: Angles, shifts: np.ndarray) -> np.ndarray:
        """The directions x + ξ (Eq. 10) for (N, 2) shifts in FOA, reflected at the borders."""
        if self.reach:
            low, high = np.array(self.reach)
            return reflect(shifts * self.foa + self.nearest(origin), low, high)
        camera = self.view.camera
        pixels = shifts * (_FOA * min(camera.width, camera.height)) + self.view.pixel(origin)
        last = np.array([camera.width - 1.0, camera.height - 1.0])
        return self.view.angles(reflect(pixels, np.zeros(2), last))

    def nearest(self, direction: Angles) -> Angles:
        """The direction itself, or the nearest that the head can face."""
        if not self.reach:
            return direction
        (pan, tilt), (low, high) = direction, self.reach
        return min(max(pan, low[0]), high[0]), min(max(tilt, low[1]), high[1])

    def is_beyond(self, direction: Angles) -> bool:
        """Whether the head cannot bring a direction well into its focus."""
        return math.dist(direction, self.nearest(direction)) > _BEYOND * self.foa

    def travel_time(self, direction: Angles) -> float:
        """About how many seconds the head needs to face a direction."""
        distance = math.dist(self.nearest(direction), self.view.axis) if self.reach else 0.0
        return distance / self.limits.max_speed + math.sqrt(distance / self.limits.max_acceleration)
