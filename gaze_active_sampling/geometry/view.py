"""A camera at a pose: pixels to head-base angles and back.

Positive pan looks left and positive tilt looks down (REP 103). Rays are in the optical axes of a
head at rest: x right, y down, z forward.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

import numpy as np

from ..errors import InputError
from .camera import Camera

Angles = tuple[float, float]  # pan, tilt

_LARGEST_ANGLE = 1e4  # rad; an endless joint counts its turns, but not this many


def checked_angles(value: Any, name: str) -> Angles:
    """`value` as a pan and a tilt, or an error that calls it `name`."""
    try:
        pan, tilt = map(float, value)
    except (TypeError, ValueError):
        pan = tilt = math.nan
    if not (abs(pan) < _LARGEST_ANGLE and abs(tilt) < _LARGEST_ANGLE):
        raise InputError(f'{name} must be a finite pan and tilt in radians, not {value!r}')
    return pan, tilt


def rotation(pan: float, tilt: float, roll: float = 0.0) -> np.ndarray:
    """The matrix that takes the camera's rays to the base's. Positive roll is clockwise."""
    cp, sp, ct, st = math.cos(pan), math.sin(pan), math.cos(tilt), math.sin(tilt)
    cr, sr = math.cos(roll), math.sin(roll)
    return np.array([
        [cp * cr + sp * st * sr, sp * st * cr - cp * sr, -sp * ct],
        [ct * sr, ct * cr, st],
        [sp * cr - cp * st * sr, -sp * sr - cp * st * cr, cp * ct],
    ])  # fmt: skip


def angles_towards(x: float, y: float, z: float) -> Angles:
    """The pan and tilt that face a point in the base's frame (x forward, y left, z up)."""
    return math.atan2(y, x), math.atan2(-z, math.hypot(x, y))


# One formula serves single points, for which NumPy is several times slower, and arrays.
_SCALAR = SimpleNamespace(sin=math.sin, cos=math.cos, arctan2=math.atan2, hypot=math.hypot)


@dataclass(frozen=True)
class View:
    """What a camera sees from one pose of the head."""

    camera: Camera
    pan: float = 0.0
    tilt: float = 0.0
    roll: float = 0.0

    @property
    def axis(self) -> Angles:
        """Where the camera points."""
        return self.pan, self.tilt

    def direction(self, pixel: tuple[float, float]) -> Angles:
        """The pan and tilt that would centre a pixel."""
        return self._unproject(*pixel, _SCALAR)

    def pixel(self, direction: Angles) -> tuple[float, float]:
        """The inverse of `direction`. What is behind the camera lands far outside the image."""
        return self._project(*direction, _SCALAR)

    def angles(self, pixels: np.ndarray) -> np.ndarray:
        """`direction` for (N, 2) pixels."""
        return np.array(self._unproject(pixels[:, 0], pixels[:, 1], np)).T

    def pixels(self, angles: np.ndarray) -> np.ndarray:
        """`pixel` for (N, 2) directions."""
        return np.array(self._project(angles[:, 0], angles[:, 1], np)).T

    # Pan only adds to the azimuth, which keeps angles continuous past ±π.

    def _unproject(self, u: Any, v: Any, xp: Any) -> tuple[Any, Any]:
        x, y, z = self.camera.rays(u, v)
        x, y = _turn(x, y, self.roll)
        z, y = _turn(z, y, self.tilt)
        return self.pan - xp.arctan2(x, z), xp.arctan2(y, xp.hypot(x, z))

    def _project(self, pan: Any, tilt: Any, xp: Any) -> tuple[Any, Any]:
        right, level = self.pan - pan, xp.cos(tilt)
        z, y = _turn(xp.cos(right) * level, xp.sin(tilt), -self.tilt)
        return self.camera.project(*_turn(xp.sin(right) * level, y, -self.roll), z)


def _turn(a: Any, b: Any, angle: float) -> tuple[Any, Any]:
    """The point (a, b) turned from the a axis towards the b axis."""
    if angle == 0:
        return a, b
    cos, sin = math.cos(angle), math.sin(angle)
    return cos * a - sin * b, sin * a + cos * b
