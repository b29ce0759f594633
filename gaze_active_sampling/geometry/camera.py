"""A camera's intrinsics: pixels to rays and back."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from ..errors import InputError

_NO_MOTION = np.zeros(3)
_DISTORTION_LENGTHS = (4, 5, 8, 12, 14)


@dataclass(frozen=True)
class Camera:
    """Intrinsics for an image of one size. Pixel centres are at integers."""

    width: int
    height: int
    fx: float
    fy: float
    cx: float
    cy: float
    distortion: tuple[float, ...] = ()  # OpenCV's coefficients; empty for none
    fisheye: bool = False  # the coefficients are those of the equidistant model

    def __post_init__(self) -> None:
        if not (self.width >= 1 and self.height >= 1):
            raise InputError(f'camera size must be positive, not {self.width}x{self.height}')
        side = max(self.width, self.height)
        if not (self.width / 100 <= self.fx <= side * 1e4 and 1e-3 < self.fy <= side * 1e6):
            raise InputError(f'camera focal lengths {self.fx}, {self.fy} px are not plausible')
        if not (abs(self.cx) <= 10 * side and abs(self.cy) <= 10 * side):
            raise InputError(f'camera centre {self.cx}, {self.cy} is far outside the image')
        lengths = (4,) if self.fisheye else _DISTORTION_LENGTHS
        if self.distortion and not (
            len(self.distortion) in lengths and all(map(math.isfinite, self.distortion))
        ):
            raise InputError(f'camera distortion {self.distortion} fits no OpenCV lens model')

    @classmethod
    def from_fov(cls, width: int, height: int, horizontal_fov: float) -> Camera:
        """An ideal camera with square pixels."""
        focal = width / 2 / math.tan(horizontal_fov / 2)
        return cls(width, height, focal, focal, (width - 1) / 2, (height - 1) / 2)

    @classmethod
    def from_info(
        cls,
        width: int,
        height: int,
        k: Sequence[float],
        p: Sequence[float] = (),
        d: Sequence[float] = (),
        model: str = 'plumb_bob',
    ) -> Camera | None:
        """From the fields of a CameraInfo: K if it is valid, else P, else None."""
        size = int(width), int(height)
        # With all its coefficients zero, the equidistant model is still no pinhole.
        fisheye = len(d) > 0 and model.lower() in ('equidistant', 'fisheye')
        lens = tuple(map(float, d)) if fisheye or any(d) else ()
        if lens and not fisheye:
            lens += (0.0,) * (5 - len(lens))
        for matrix, columns, distortion in ((k, 3, lens[:4] if fisheye else lens), (p, 4, ())):
            if len(matrix) == 3 * columns:
                fx, fy, cx, cy = (float(matrix[i]) for i in (0, columns + 1, 2, columns + 2))
                try:
                    return cls(*size, fx, fy, cx, cy, distortion, fisheye and bool(distortion))
                except InputError:
                    continue
        return None

    @property
    def matrix(self) -> np.ndarray:
        """K."""
        return np.array([[self.fx, 0, self.cx], [0, self.fy, self.cy], [0, 0, 1.0]])

    @cached_property
    def fov(self) -> tuple[float, float]:
        """Horizontal and vertical field of view in radians. Only a fisheye's distortion counts."""
        if self.fisheye and self.distortion:
            angles, radii = _fisheye_table(self.distortion)
            halves = self.width / 2 / self.fx, self.height / 2 / self.fy
            wide, high = (2 * np.interp(halves, radii, angles)).tolist()
            return wide, high
        return 2 * math.atan(self.width / 2 / self.fx), 2 * math.atan(self.height / 2 / self.fy)

    def contains(self, pixel: Sequence[float]) -> bool:
        """Whether a point lies in the image."""
        return -0.5 < pixel[0] < self.width - 0.5 and -0.5 < pixel[1] < self.height - 0.5

    def clip(self, pixel: tuple[float, float]) -> tuple[float, float]:
        """The point itself, or the nearest one in the image."""
        x, y = pixel
        return min(max(x, 0.0), self.width - 1.0), min(max(y, 0.0), self.height - 1.0)

    def every_pixel(self) -> np.ndarray:
        """Each pixel's (x, y), row by row."""
        return _pixel_grid(self.width, self.height)

    def resized(self, width: int, height: int) -> Camera:
        """The same camera for the same picture at another size."""
        if (width, height) == (self.width, self.height):
            return self
        sx, sy = width / self.width, height / self.height
        cx, cy = (self.cx + 0.5) * sx - 0.5, (self.cy + 0.5) * sy - 0.5
        return replace(
            self, width=width, height=height, fx=self.fx * sx, fy=self.fy * sy, cx=cx, cy=cy
        )

    def rays(self, u: Any, v: Any) -> tuple[Any, Any, Any]:
        """The directions (x right, y down, z forward) of pixels, as numbers or 1-D arrays.

        They are not of unit length. Only a fisheye's can point sideways or backwards.
        """
        x, y = (u - self.cx) / self.fx, (v - self.cy) / self.fy
        if not self.distortion:
            return x, y, 1.0
        if self.fisheye:
            angles, radii = _fisheye_table(self.distortion)
            radius = np.hypot(x, y) + 1e-12
            angle = np.interp(radius, radii, angles)
            return x * np.sin(angle) / radius, y * np.sin(angle) / radius, np.cos(angle)
        import cv2  # here, because the nodes that only pass a camera on are smaller without it

        points = np.column_stack([u, v]).astype(np.float64)[:, None]
        return *_like(u, cv2.undistortPoints(points, self.matrix, np.array(self.distortion))), 1.0

    def project(self, x: Any, y: Any, z: Any) -> tuple[Any, Any]:
        """The inverse of `rays`. What the camera cannot see lands outside the image."""
        if self.fisheye and self.distortion:
            sideways = np.hypot(x, y) + 1e-12
            radius = np.interp(np.arctan2(sideways, z), *_fisheye_table(self.distortion))
            return (
                self.cx + self.fx * radius * x / sideways,
                self.cy + self.fy * radius * y / sideways,
            )
        z = max(z, 1e-6) if isinstance(z, float) else np.maximum(z, 1e-6)
        x, y = x / z, y / z
        if not self.distortion:
            return x * self.fx + self.cx, y * self.fy + self.cy
        import cv2

        # A lens polynomial folds back far outside the picture: follow it only as far as it holds.
        reach = 1.3 * math.hypot(self.width / self.fx, self.height / self.fy) / 2
        beyond = np.maximum(np.hypot(x, y) / reach, 1)
        rays = np.column_stack([x, y, beyond]).astype(np.float64)[:, None]
        lens = np.array(self.distortion)
        pixels = cv2.projectPoints(rays, _NO_MOTION, _NO_MOTION, self.matrix, lens)[0]
        centre = self.cx, self.cy
        return _like(x, (pixels - centre) * np.reshape(beyond, (-1, 1, 1)) + centre)


@lru_cache(maxsize=8)
def _fisheye_table(distortion: tuple[float, ...]) -> tuple[np.ndarray, np.ndarray]:
    """Angles from the axis, and the radii in focal lengths at which the lens shows them."""
    angles = np.linspace(0, math.pi, 1025)
    radii = angles * np.polyval([*distortion[::-1], 1], angles**2)
    # Beyond the calibrated angles the polynomial may fold back. It is made to keep rising.
    steps = np.maximum(np.diff(radii, prepend=-angles[1]), 0.1 * angles[1])
    return angles, steps.cumsum() - angles[1]


def _like(given: Any, points: np.ndarray) -> tuple[Any, Any]:
    """OpenCV's (N, 1, 2) points as two arrays, or as two numbers if a number was `given`."""
    x, y = points.reshape(-1, 2).T
    return (x, y) if np.ndim(given) else (float(x[0]), float(y[0]))


@lru_cache(maxsize=8)
def _pixel_grid(width: int, height: int) -> np.ndarray:
    pixels = np.mgrid[:height, :width][::-1].reshape(2, -1).T.astype(np.float64)
    pixels.flags.writeable = False
    return pixels
