"""The priority map: surprise and faces on one scale, and ways to read it."""

from __future__ import annotations

import math
from functools import lru_cache

import numpy as np

from ..head.camera import Camera
from ..signals import Face, Pixel
from .people import Person

_SMOOTHING = 0.9  # cells
_PURSUIT_RADII = 2.5, 2.0  # cells; σ of each step of mean shift

_BESIDE_A_FACE = 0.2  # what is left of the surprise in a person's own face and body
_ACTIVITY_TIME = 0.6  # s


class PriorityMap:
    """How much each part of a frame deserves the gaze."""

    def __init__(self, surprise: np.ndarray, camera: Camera) -> None:
        rows, columns = surprise.shape
        self._scale = columns / camera.width, rows / camera.height
        self.surprise = _smoothing(rows) @ surprise @ _smoothing(columns)
        self.values = self.surprise

    def add_faces(self, faces: list[tuple[Person, Face]], height: float, seconds: float) -> None:
        """Add a peak for each face, higher for one that moves, as a speaker's does."""
        rows, columns = (np.arange(n, dtype=np.float32) for n in self.surprise.shape)
        peaks = np.zeros_like(self.surprise)
        bodies = []
        for person, face in faces:
            left, right = (complex(*self._to_cells(*eye)) for eye in (face.left, face.right))
            size = abs(right - left)
            nose = (left + right) / 2 + 0.3j * size
            sigma = max(0.55 * size, 0.6)
            peak = np.outer(*(
                np.exp(-0.5 * ((cells - centre) / sigma) ** 2)
                for cells, centre in ((rows, nose.imag), (columns, nose.real))
            ))  # fmt: skip
            activity = float(np.vdot(peak, self.surprise) / (peak.sum() + 1e-9))
            person.activity += (activity - person.activity) * min(seconds / _ACTIVITY_TIME, 1)
            peaks += peak * (height * (0.5 + person.activity / (person.activity + 0.5)))
            top, side = max(round(nose.imag - 2.5 * size), 0), 3 * size + 1
            bodies.append(
                np.s_[top:, max(round(nose.real - side), 0) : round(nose.real + side) + 1]
            )
        gain = np.ones_like(peaks)
        for body in bodies:
            gain[body] = _BESIDE_A_FACE
        self.surprise = self.surprise * gain
        self.values = self.surprise + peaks

    def surprise_at(self, pixels: np.ndarray) -> np.ndarray:
        """The surprise at (N, 2) pixels; 0 outside the frame."""
        rows, columns = self.surprise.shape
        cells = np.floor((pixels + 0.5) * self._scale)
        inside = ((cells >= 0) & (cells < (columns, rows))).all(1)
        index = (cells[:, 1] * columns + cells[:, 0]) * inside
        surprise: np.ndarray = self.surprise.take(index.astype(np.intp)) * inside
        return surprise

    def peak(self) -> tuple[Pixel, float]:
        """The most surprising pixel, and its surprise."""
        row, column = divmod(int(self.surprise.argmax()), self.surprise.shape[1])
        return self._to_pixels(column, row), float(self.surprise[row, column])

    def peak_near(self, pixel: Pixel) -> tuple[Pixel, float]:
        """The centre of the mover closest to a pixel of the frame, and its surprise."""
        x, y = self._to_cells(*pixel)
        squared, strength = self.surprise * self.surprise, 0.0
        for radius in _PURSUIT_RADII:
            down, across = (
                _window(size, round(2 * at), radius)
                for size, at in zip(squared.shape, (y, x), strict=True)
            )
            (mass, sum_x), (sum_y, _) = (down @ squared @ across.T).tolist()
            if mass < 1e-9:
                return pixel, 0.0
            x, y, strength = sum_x / mass, sum_y / mass, math.sqrt(mass / (math.pi * radius**2))
        return self._to_pixels(x, y), strength

    def _to_pixels(self, x: float, y: float) -> Pixel:
        return (x + 0.5) / self._scale[0] - 0.5, (y + 0.5) / self._scale[1] - 0.5

    def _to_cells(self, x: float, y: float) -> Pixel:
        return (x + 0.5) * self._scale[0] - 0.5, (y + 0.5) * self._scale[1] - 0.5


@lru_cache(maxsize=1024)
def _window(size: int, half_cell: int, radius: float) -> np.ndarray:
    """A Gaussian along one axis, and the same times each cell's index."""
    cells = np.arange(size, dtype=np.float32)
    distance = np.abs(cells - half_cell / 2) / radius
    weights = np.exp(-0.5 * np.minimum(distance, 3) ** 2) * (distance < 3)
    return np.array([weights, weights * cells])


@lru_cache(maxsize=4)
def _smoothing(size: int) -> np.ndarray:
    """A Gaussian blur along one axis, as a matrix: on so small a map that is the quickest way."""
    distance = np.abs(np.arange(size)[:, None] - np.arange(size))
    weights = np.exp(-0.5 * (distance / _SMOOTHING) ** 2) * (distance <= 3)
    return (weights / weights.sum(1).max()).astype(np.float32)
