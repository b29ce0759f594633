"""A camera at a pose: pixels to head-base angles and back.

Positive pan looks left and positive tilt looks down (REP 103). Rays are in the optical axes of a
head at rest: x right, y down, z forward.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property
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


@dataclass(frozen=True)
class View:
    """What a camera sees from one pose of the head."""

    camera: Camera
    pan: float = 0.0
    tilt: float = 0.0
    roll: float = 0.0

    @cached_property
    def _rotation(self) -> np.ndarray:
        # Pan only adds to the azimuth; leaving it out keeps angles continuous past ±π.
        return rotation(0.0, self.tilt, self.roll)

    def angles(self, pixels: np.ndarray) -> np.ndarray:
        """The (N, 2) pans and tilts that would centre each of (N, 2) pixels."""
        turn = self._rotation
        x, y, z = turn[:, :2] @ self.camera.normalise(pixels).T + turn[:, 2:]
        return np.array([self.pan - np.arctan2(x, z), np.arctan2(y, np.hypot(x, z))]).T

    def pixels(self, angles: np.ndarray) -> np.ndarray:
        """The inverse of `angles`. Directions behind the camera land far outside the image."""
        left, down = angles[:, 0] - self.pan, angles[:, 1]
        level = np.cos(down)
        rays = self._rotation.T @ [-np.sin(left) * level, np.sin(down), np.cos(left) * level]
        return self.camera.project((rays[:2] / np.maximum(rays[2], 1e-6)).T)
