"""The field of view of a camera that sends no `camera_info`."""

from __future__ import annotations

import math

from .ego_motion import Step

_SLOWEST_ZOOM = 0.03  # relative growth of the picture a second
_TURN_ERROR = 5e-4  # false growth for each pixel by which the picture moved
_MISFIT = 0.08  # the same for each pixel that the corners miss by; they do not in a zoom
_LEAST_ZOOM = 0.05  # relative growth that is no longer taken for a camera that sways
_PAUSE = 0.25  # s without growth after which a zoom is over
_NARROWEST, _WIDEST = 0.02, 3.0  # rad


class FocalLength:
    """Follows a zoom by how the pictures grow, and takes corrections from the joints."""

    def __init__(self, fov: float) -> None:
        self.fov = fov
        self._run = 0.0  # the log of the growth since the picture last kept its size
        self._taken = 0.0  # the part of that which `fov` already holds
        self._pause = 0.0

    def scale(self, factor: float) -> None:
        """Multiply the focal length."""
        if factor != 1:
            fov = 2 * math.atan(math.tan(self.fov / 2) / factor)
            self.fov = min(max(fov, _NARROWEST), _WIDEST)

    def follow(self, step: Step, travelling: bool) -> None:
        """Take one frame's growth. That of a `travelling` camera comes from its approach."""
        growth = math.log(step.zoom)
        error = step.alignment.error if step.alignment else 0.0
        if abs(growth) > _SLOWEST_ZOOM * step.seconds + _TURN_ERROR * step.shift + _MISFIT * error:
            if growth * self._run < 0:
                self._run = self._taken = 0.0
            self._run, self._pause = self._run + growth, 0.0
        else:
            self._pause += step.seconds
        if travelling or self._pause > _PAUSE:
            self._run = self._taken = 0.0
        if abs(self._run) > _LEAST_ZOOM:
            self.scale(math.exp(self._run - self._taken))
            self._taken = self._run
