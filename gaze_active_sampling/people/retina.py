"""A retina that can shift, zoom and roll over a picture.

Points are complex numbers x + iy in the picture's pixels, so one product zooms and rolls. A pair
of eyes is a row (left, right) of an (N, 2) array.
"""

from __future__ import annotations

import math
from dataclasses import dataclass

import cv2
import numpy as np

_WARP = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
LEVEL_EYES = np.array([-0.5, 0.5])  # a pair of eyes in its own frame


class Retina:
    """One grey picture at every octave, each made when it is first needed."""

    def __init__(self, image: np.ndarray) -> None:
        grey = image if image.ndim == 2 else cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)
        self.height: int = grey.shape[0]
        self.width: int = grey.shape[1]
        self._octaves = [np.ascontiguousarray(grey)]
        self._coarsest = min(grey.shape).bit_length() - 1

    def octave(self, number: int) -> np.ndarray:
        """The picture averaged over squares of 2 ** number pixels."""
        while len(self._octaves) <= number:
            finer = self._octaves[-1]
            height, width = finer.shape[0] // 2, finer.shape[1] // 2
            even = finer[: 2 * height, : 2 * width]
            self._octaves.append(cv2.resize(even, (width, height), interpolation=cv2.INTER_AREA))
        return self._octaves[number]

    def inside(self, points: np.ndarray) -> np.ndarray:
        """The nearest points within the picture."""
        x = np.minimum(np.maximum(points.real, 0), self.width - 1)
        return x + 1j * np.minimum(np.maximum(points.imag, 0), self.height - 1)

    def sample(
        self, centre: complex, across: complex, down: complex, size: int, blur: float = 1.0
    ) -> np.ndarray:
        """A square of cells about `centre`; `across` and `down` lead from one cell to the next."""
        number = min(max(int(math.log2(abs(across) * blur) + 0.3), 0), self._coarsest)
        shrink = 0.5**number
        corner = (centre - (across + down) * (size - 1) / 2 + (0.5 + 0.5j)) * shrink - (0.5 + 0.5j)
        across, down = across * shrink, down * shrink
        matrix = np.array(
            ((across.real, down.real, corner.real), (across.imag, down.imag, corner.imag))
        )
        source = self.octave(number)
        return cv2.warpAffine(source, matrix, (size, size), None, _WARP, cv2.BORDER_REPLICATE)


@dataclass(frozen=True)
class Field:
    """A visual field that is sized and turned by a pair of eyes."""

    size: int  # cells a side
    eye_distance: float  # cells from one eye to the other
    drop: float = 0.0  # eye distances from the point looked at down to the field's centre

    def view(self, retina: Retina, point: complex, axis: complex) -> np.ndarray:
        """The uint8 view of a point; `axis` leads from the left eye to the right eye."""
        step = axis / self.eye_distance
        return retina.sample(point + 1j * self.drop * axis, step, 1j * step, self.size)

    def look(self, retina: Retina, points: np.ndarray, axes: np.ndarray) -> np.ndarray:
        """(N, size, size) float32 views of N points."""
        views = np.empty((len(points), self.size, self.size), np.float32)
        for index, (point, axis) in enumerate(zip(points.tolist(), axes.tolist(), strict=True)):
            views[index] = self.view(retina, point, axis)
        return views


def middles(eyes: np.ndarray) -> np.ndarray:
    """The point between each pair of eyes."""
    return (eyes[..., 0] + eyes[..., 1]) / 2


def axes(eyes: np.ndarray) -> np.ndarray:
    """The step from each left eye to its right eye."""
    return eyes[..., 1] - eyes[..., 0]


def zoomed(points: np.ndarray, zoom: float | np.ndarray) -> np.ndarray:
    """The same points in a resized picture; pixel centres are at integers in both."""
    return (points + (0.5 + 0.5j)) * zoom - (0.5 + 0.5j)


def eye_error(found: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """The worse eye's error over the true distance between the eyes (Jesorsky et al. 2001)."""
    return np.abs(found - truth).max(axis=-1) / np.abs(axes(truth))


def adapt(views: np.ndarray) -> np.ndarray:
    """Give each float32 view zero mean and about unit contrast, in place."""
    flat = views.reshape(len(views), views.shape[1] * views.shape[2])
    flat -= flat.sum(axis=1, keepdims=True) / flat.shape[1]
    # The constant keeps sensor noise on a blank wall from being raised to full contrast.
    flat *= ((np.einsum('ij,ij->i', flat, flat) / flat.shape[1] + 4) ** -0.5)[:, None]
    return views


def adapt_locally(picture: np.ndarray, side: int) -> np.ndarray:
    """Each pixel's contrast against the square about it, as float32."""
    detail = picture.astype(np.float32)
    detail -= cv2.blur(detail, (side, side))
    contrast = cv2.blur(np.abs(detail), (side, side))
    contrast += 2
    detail /= contrast
    return detail
