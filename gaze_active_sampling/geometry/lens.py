"""Relates a small picture to the one that a lens without distortion would have taken."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property

import cv2
import numpy as np

from .camera import Camera

Window = tuple[slice, slice]  # rows and columns of a map

_WIDEST = 0.5  # the ideal camera's least focal length, over the real one's
_LONGEST = 1.5


class Lens:
    """A turn of the camera is a homography only between pictures without distortion.

    So the camera's motion is measured on the `ideal` camera's pictures. Those cannot hold a
    fisheye's rim, and `carry` applies the motion to the real pictures instead.
    """

    def __init__(self, camera: Camera, map_size: tuple[int, int]) -> None:
        self._real, self._map_size = camera, map_size
        self.ideal = camera
        if camera.distortion:
            # Zoom out until the middle of every edge fits, so that little of the view is lost.
            edges = (camera.rays(u, camera.cy) for u in (0.0, camera.width - 1.0))
            left, right = (x / max(z, 1e-6) for x, _, z in edges)
            width = (right - left) * camera.fx
            zoom = min(max(camera.width / width, _WIDEST), _LONGEST) if width > 0 else 1.0
            self.ideal = replace(
                camera, fx=camera.fx * zoom, fy=camera.fy * zoom, distortion=(), fisheye=False
            )

    def undistort(self, picture: np.ndarray) -> np.ndarray:
        """The picture as the `ideal` camera would have taken it."""
        if self.ideal is self._real:
            return picture
        x, y = self._to_ideal
        return cv2.remap(picture, x, y, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)

    def distort(self, cells: np.ndarray) -> np.ndarray:
        """A map over the ideal picture, laid over the real one. It is 0 where it does not reach."""
        return (
            cells
            if self.ideal is self._real
            else cv2.remap(cells, *self._to_real, cv2.INTER_LINEAR)
        )

    def carry(
        self, values: np.ndarray, homography: np.ndarray, fill: float, cells: Window | None = None
    ) -> np.ndarray:
        """An earlier picture or map as it lies after the ideal picture moved by `homography`.

        `values` has a whole number of pixels to a cell of the map. The result covers `cells` of
        the map, or all of it, and holds `fill` where the earlier view did not reach.
        """
        columns, rows = self._map_size
        down, across = cells or (slice(0, rows), slice(0, columns))
        step = len(values) // rows
        left, top = across.start * step, down.start * step
        size = across.stop * step - left, down.stop * step - top
        if self.ideal is self._real:
            scale = len(values) / self._real.height
            centre = (scale - 1) / 2
            into = np.array([[scale, 0, centre - left], [0, scale, centre - top], [0, 0, 1]])
            out_of = np.array([[1, 0, -centre], [0, 1, -centre], [0, 0, scale]])
            return cv2.warpPerspective(
                values, into @ homography @ out_of, size, borderValue=(fill,)
            )
        matrix = self.ideal.matrix
        rays = np.linalg.solve(homography @ matrix, matrix) @ self._mesh
        camera = self._real.resized(columns * step, rows * step)
        window = np.s_[step + top : step + top + size[1], step + left : step + left + size[0]]
        x, y = (
            cv2.resize(axis.reshape(rows + 2, -1).astype(np.float32), None, fx=step, fy=step)[
                window
            ]
            for axis in camera.project(*rays)
        )
        return cv2.remap(values, x, y, cv2.INTER_LINEAR, borderValue=(fill,))

    @cached_property
    def _mesh(self) -> np.ndarray:
        """The rays through the cells' centres, and through one more cell on every side."""
        columns, rows = self._map_size
        v, u = np.mgrid[-1.0 : rows + 1, -1.0 : columns + 1].reshape(2, -1)
        return np.array(np.broadcast_arrays(*self._real.resized(columns, rows).rays(u, v)))

    @cached_property
    def _to_ideal(self) -> tuple[np.ndarray, np.ndarray]:
        return _lookup(self.ideal, self._real)

    @cached_property
    def _to_real(self) -> tuple[np.ndarray, np.ndarray]:
        return _lookup(self._real.resized(*self._map_size), self.ideal.resized(*self._map_size))


def _lookup(target: Camera, source: Camera) -> tuple[np.ndarray, np.ndarray]:
    pixels = source.project(*target.rays(*target.every_pixel().T))
    x, y = np.clip(pixels, -1e4, 1e4).astype(np.float32).reshape(2, target.height, target.width)
    return x, y
