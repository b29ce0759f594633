"""Takes a lens's distortion out of small pictures, and puts it back into maps made from them."""

from __future__ import annotations

from dataclasses import replace

import cv2
import numpy as np

from .camera import Camera


class Lens:
    """A turn of the camera is a homography only between pictures without distortion."""

    def __init__(self, camera: Camera, map_size: tuple[int, int]) -> None:
        self.ideal = camera
        self.covered = np.ones(map_size[::-1], np.uint8)  # the cells that the real picture fills
        self._maps: tuple[np.ndarray, np.ndarray] | None = None
        if not camera.distortion:
            return
        # Zoom out until the middle of every edge fits, so that little of the view is lost.
        left, right = (camera.normalise(u, camera.cy)[0] for u in (0.0, camera.width - 1.0))
        width = (right - left) * camera.fx
        zoom = min(max(camera.width / width, 0.5), 1.5) if width > 0 else 1.0
        self.ideal = replace(
            camera, fx=camera.fx * zoom, fy=camera.fy * zoom, distortion=(), fisheye=False
        )
        cells = _lookup(self.ideal.resized(*map_size), camera.resized(*map_size))
        self.covered = cv2.remap(self.covered, cells[0], cells[1], cv2.INTER_NEAREST)
        self._maps = (
            _lookup(self.ideal, camera),
            _lookup(camera.resized(*map_size), self.ideal.resized(*map_size)),
        )

    def undistort(self, picture: np.ndarray) -> np.ndarray:
        """The picture as the `ideal` camera would have taken it."""
        return picture if self._maps is None else _remap(picture, self._maps[0])

    def distort(self, values: np.ndarray) -> np.ndarray:
        """A map over the ideal picture, laid over the real one."""
        return values if self._maps is None else _remap(values, self._maps[1])


def _lookup(target: Camera, source: Camera) -> np.ndarray:
    pixels = source.project(*target.normalise(*target.every_pixel().T))
    return np.array(pixels, np.float32).reshape(2, target.height, target.width)


def _remap(picture: np.ndarray, lookup: np.ndarray) -> np.ndarray:
    return cv2.remap(picture, lookup[0], lookup[1], cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
