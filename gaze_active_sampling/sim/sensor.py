"""The virtual head's lens and sensor."""

from __future__ import annotations

import math
from dataclasses import replace

import cv2
import numpy as np

from ..geometry.camera import Camera
from ..geometry.view import Angles, View
from .parameters import VirtualHeadParameters
from .scene import Scene

_MESH = 8  # px between the rays that are traced; the rest are interpolated
_VOID = (110, 110, 110)  # beyond the scene's edge
_EXPOSURE_PERIOD = 2.5  # s
_BANDS = 2.5  # of flicker across the picture
_MAINS_BEAT = 100.7  # Hz; the light's 100 Hz as a camera with a slightly wrong clock sees it


class Sensor:
    """Renders a scene from a pose."""

    def __init__(self, params: VirtualHeadParameters, random: np.random.Generator) -> None:
        self._params, self._random = params, random
        width, height = params.image_size
        self.camera = self._camera_at(0.0)  # that of the last picture
        self._mesh_shape = height // _MESH + 3, width // _MESH + 3
        nodes = np.mgrid[: self._mesh_shape[0], : self._mesh_shape[1]][::-1].reshape(2, -1).T
        self._mesh = (nodes - 0.5) * _MESH - 0.5
        self._gains = 1 + params.exposure_change * random.uniform(-1, 1, 64)
        # Each frame takes its noise from a random place in here; fresh noise would cost far more.
        count = 6 * width * height if params.sensor_noise else 0
        self._noise = np.rint(params.sensor_noise * random.standard_normal(count)).astype(np.int16)

    def expose(self, scene: Scene, time: float, opened: Angles, closed: Angles) -> np.ndarray:
        """The picture at `time`, for the poses at which the shutter opened and closed."""
        params, (width, height) = self._params, self._params.image_size
        pan, tilt = np.add(opened, closed).tolist()
        if params.zoom_fov:
            self.camera = self._camera_at(time)
        view = View(self.camera, pan / 2, tilt / 2, params.mount_roll)
        whole, mesh = scene.picture(time), scene.locate(view.angles(self._mesh))
        if scene.wraps:
            mesh[:, 0] -= mesh[:, 0].mean() // whole.shape[1] * whole.shape[1]
            mesh[:, 1] = mesh[:, 1].clip(0, len(whole) - 1)
        mesh = mesh.clip(-3e4, 3e4).astype(np.float32)
        x, y = (
            cv2.resize(axis.reshape(self._mesh_shape), None, fx=_MESH, fy=_MESH)[
                _MESH : _MESH + height, _MESH : _MESH + width
            ].copy()
            for axis in mesh.T
        )
        # A wide lens shrinks the scene; a real one would blur its fine detail rather than alias it.
        row, column = height // 2, width // 2
        shrinking = math.hypot(*(axis[row, column + 1] - axis[row, column] for axis in (x, y)))
        if shrinking > 1.5:
            whole = cv2.GaussianBlur(whole, (0, 0), min(0.5 * shrinking, 4))
        border = cv2.BORDER_WRAP if scene.wraps else cv2.BORDER_CONSTANT
        image = cv2.remap(whole, x, y, cv2.INTER_LINEAR, borderMode=border, borderValue=_VOID)

        if opened != closed:
            image = _smear(image, view.pixels(np.array([opened, closed])))
        if params.exposure_change or params.flicker:
            bands = np.sin(math.tau * (_MAINS_BEAT * time + _BANDS * np.arange(height) / height))
            gain = self._gains[int(time / _EXPOSURE_PERIOD) % len(self._gains)]
            rows = (gain * (1 + params.flicker * bands)).astype(np.float32)[:, None]
            image = cv2.convertScaleAbs(image.reshape(height, -1) * rows).reshape(image.shape)
        if params.sensor_noise:
            start = int(self._random.integers(len(self._noise) - image.size))
            noise = self._noise[start : start + image.size].reshape(image.shape)
            image = cv2.add(image, noise, dtype=cv2.CV_8U)
        return image

    def _camera_at(self, time: float) -> Camera:
        """The lens rests, zooms, rests and zooms back. It magnifies at a steady rate."""
        params = self._params
        leg, since = divmod(time, params.zoom_pause + params.zoom_time)
        share = max(since - params.zoom_pause, 0) / params.zoom_time
        share = 1 - share if leg % 2 else share
        start, end = (
            math.tan(f / 2) for f in (params.lens_fov, params.zoom_fov or params.lens_fov)
        )
        fov = 2 * math.atan(start * (end / start) ** share) if share else params.lens_fov
        lens = (params.lens_distortion, 0.0, 0.0, 0.0, 0.0) if params.lens_distortion else ()
        return replace(Camera.from_fov(*params.image_size, fov), distortion=lens)


def _smear(image: np.ndarray, ends: np.ndarray) -> np.ndarray:
    half = ((ends[1] - ends[0]) / 2).clip(-40, 40).round().astype(int)
    if not half.any():
        return image
    centre = np.abs(half)
    kernel = np.zeros(2 * centre[::-1] + 1, np.float32)
    cv2.line(kernel, (centre - half).tolist(), (centre + half).tolist(), (1.0,))
    return cv2.filter2D(image, -1, kernel / kernel.sum())
