"""The priority map: surprise and faces on one scale, and ways to read it."""

from __future__ import annotations

import math
from functools import lru_cache

import numpy as np

from ..geometry.camera import Camera
from ..signals import Face, Pixel
from .people import Person

_SMOOTHING = 0.9  # cells
_PURSUIT_RADII = 2.5, 2.0  # cells; σ of each step of mean shift

_BESIDE_A_FACE = 0.2  # what is left of the surprise in a person's own face and body
_FACE_CENTRE = 0.9  # eye distances below the eyes
_FACE_SIGMA = 0.12  # eye distances
_STILL_FACE = 0.4
_CENTRE_BIAS = 3.0  # people look more at faces in the middle of a picture


class PriorityMap:
    """How much each part of a frame deserves the gaze."""

    def __init__(self, surprise: np.ndarray, camera: Camera) -> None:
        rows, columns = surprise.shape
        self._scale = columns / camera.width, rows / camera.height
        self.surprise = _smoothing(rows) @ surprise @ _smoothing(columns)
        self.values = self.surprise

    def add_faces(self, faces: list[tuple[Person, Face]], height: float, seconds: float) -> None:
        """Add a peak for each face, higher for a person who moves or speaks."""
        rows, columns = self.surprise.shape
        peaks, gain = np.zeros_like(self.surprise), np.ones_like(self.surprise)
        for person, face in faces:
            left, right = (complex(*self._to_cells(*eye)) for eye in (face.left, face.right))
            size = abs(right - left)
            mouth = (left + right) / 2 + 1j * _FACE_CENTRE * (right - left)
            x, y = mouth.real, mouth.imag

            down, across = _bump(rows, y, size + 0.5), _bump(columns, x, size + 0.5)
            person.stir(float(down @ self.surprise @ across), seconds)
            # Every face has the same mass: a small one draws as many looks as a large one.
            sigma = _FACE_SIGMA * size + 0.35
            weight = (
                math.tau
                * height
                * (_STILL_FACE + person.liveliness)
                * person.speaking
                * math.exp(-_CENTRE_BIAS * (x / columns - 0.5) ** 2)
            )
            peaks += np.outer(_bump(rows, y, sigma) * weight, _bump(columns, x, sigma))
            top, side = max(round(y - 3 * size), 0), 3 * size + 1
            gain[top:, max(round(x - side), 0) : round(x + side) + 1] = _BESIDE_A_FACE
        self.surprise = self.surprise * gain
        self.values = self.surprise + peaks

    def greatest_near(self, pixel: Pixel, radius: float) -> float:
        """The greatest surprise within `radius` pixels each way."""
        return float(self.surprise[self._square(pixel, radius)].max(initial=0))

    def mute(self, pixel: Pixel, radius: float) -> None:
        """Keep the gaze from the surprise within `radius` pixels each way. `values` keeps it."""
        self.surprise = self.surprise.copy()
        self.surprise[self._square(pixel, radius)] = 0

    def _square(self, pixel: Pixel, radius: float) -> tuple[slice, slice]:
        x, y = pixel
        left, top = (max(round(at), 0) for at in self._to_cells(x - radius, y - radius))
        right, bottom = (max(round(at) + 1, 0) for at in self._to_cells(x + radius, y + radius))
        return slice(top, bottom), slice(left, right)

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


def _bump(size: int, centre: float, sigma: float) -> np.ndarray:
    """A Gaussian along one axis that sums to 1, unless it lies off the map."""
    distance = (np.arange(size, dtype=np.float32) - centre) / sigma
    bump = np.exp(-0.5 * np.minimum(distance**2, 50))
    scaled: np.ndarray = bump / max(float(bump.sum()), 0.1)
    return scaled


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
