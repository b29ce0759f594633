"""From a camera frame to the small, foveated picture that flow is measured on."""

from __future__ import annotations

import math
from typing import NamedTuple

import cv2
import numpy as np

from ..errors import InputError
from ..signals import Frame, Pixel

CELL = 4  # working pixels to one cell of the energy, surprise and priority maps
UNKNOWN = -1.0  # the energy of a cell that could not be measured
_LEAST_KNOWN = 160  # of 255: the share of a working pixel that must have a value
_SURROUND = np.ones((3, 3), np.uint8)
_BOX = np.full(3, 1 / 3, np.float32)  # OpenCV 4's own `blur` takes twice as long


class Pictures(NamedTuple):
    """One frame on the two levels of the pyramid, in uint8 grey."""

    fine: np.ndarray
    working: np.ndarray
    hidden: np.ndarray | None  # the working pixels that say nothing about the scene
    stamp: int


def working_size(width: int, height: int, working_width: int) -> tuple[int, int]:
    """The size of the pyramid's top: the picture's shape, a 4:3 picture's area, whole cells."""
    scale = math.sqrt(0.75 * working_width**2 / (width * height))
    columns, rows = (
        min(max(round(side * scale / CELL), 8), working_width // 2) for side in (width, height)
    )
    return columns * CELL, rows * CELL


def pyramid(image: np.ndarray, size: tuple[int, int]) -> tuple[np.ndarray, np.ndarray]:
    """A frame in grey at twice `size`, and at `size`. Of a large frame, only a part is read."""
    fine = cv2.resize(image, (2 * size[0], 2 * size[1]), interpolation=cv2.INTER_LINEAR)
    if fine.ndim == 3:
        fine = cv2.cvtColor(fine, cv2.COLOR_BGR2GRAY)
    # Smoother than a plain mean of four pixels, whose aliasing would look like motion in a turn.
    smooth = cv2.sepFilter2D(fine, -1, _BOX, _BOX)
    return fine, cv2.resize(smooth, size, interpolation=cv2.INTER_AREA)


def check_unknown(frame: Frame) -> None:
    """Refuse a mask of unknown pixels that does not fit its image."""
    mask, shape = frame.unknown, frame.image.shape[:2]
    fits = isinstance(mask, np.ndarray) and mask.dtype == bool and mask.shape == shape
    if mask is not None and not fits:
        raise InputError(f"unknown must be a bool array of the image's height and width, {shape}")


def pictures_of(frame: Frame, size: tuple[int, int]) -> Pictures:
    """A frame's pyramid. Small holes are filled from around them, and the others are hidden."""
    unknown = frame.unknown
    if unknown is None:
        return Pictures(*pyramid(frame.image, size), None, frame.stamp)
    known = (~unknown).view(np.uint8) * np.uint8(255)
    masked = cv2.bitwise_and(frame.image, frame.image, mask=known)
    sums, shares = pyramid(masked, size), pyramid(known, size)
    working = cv2.divide(sums[1], shares[1], scale=255)
    hidden = cv2.erode(shares[1], _SURROUND) < _LEAST_KNOWN
    # The fine level has too few pixels to average over, so holes leave it nothing of its own.
    return Pictures(cv2.resize(working, None, fx=2, fy=2), working, hidden, frame.stamp)


def shrink(image: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """The top of the pyramid."""
    return pyramid(image, size)[1]


class Fovea:
    """Blurs a picture more and more with the distance from the fixation."""

    def __init__(self, size: tuple[int, int], radius: float, blur: float) -> None:
        self._size = size
        self._kernel = cv2.getGaussianKernel(2 * math.ceil(2 * blur) + 1, blur, cv2.CV_32F)
        # Twice the picture each way, so that any fixation's weights are a slice of it.
        x, y = (np.exp(-0.5 * (np.arange(-n, n) / (radius * min(size))) ** 2) for n in size)
        self._sharpness = np.outer(y, x).astype(np.float32)

    def foveate(self, picture: np.ndarray, fixation: Pixel) -> np.ndarray:
        """A float32 picture as it is seen from `fixation`."""
        width, height = self._size
        left = width - min(max(round(fixation[0]), 0), width - 1)
        top = height - min(max(round(fixation[1]), 0), height - 1)
        blurred = cv2.sepFilter2D(picture, -1, self._kernel, self._kernel)
        sharpness = self._sharpness[top : top + height, left : left + width]
        return cv2.accumulateProduct(picture - blurred, sharpness, blurred)
