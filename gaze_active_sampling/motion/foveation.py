"""From a camera frame to the small, foveated picture that flow is measured on."""

from __future__ import annotations

import math

import cv2
import numpy as np

from ..signals import Pixel

CELL = 4  # working pixels to one cell of the energy, surprise and priority maps
_BOX = np.full(3, 1 / 3, np.float32)  # OpenCV 4's own `blur` takes twice as long


def working_size(width: int, height: int, working_width: int) -> tuple[int, int]:
    """The size of the pyramid's top: the picture's shape, a 4:3 picture's area, whole cells."""
    scale = math.sqrt(0.75 * working_width**2 / (width * height))
    columns, rows = (
        min(max(round(side * scale / CELL), 8), working_width // 2) for side in (width, height)
    )
    return columns * CELL, rows * CELL


def shrink(image: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """The top of a three-level pyramid, in grey. Of a large frame, only some rows are read."""
    width, height = size
    stride = max(len(image) // (3 * height), 1)
    image = image[(stride - 1) // 2 :: stride]
    if image.ndim == 3:
        image = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)
    image = cv2.resize(image, (2 * width, 2 * height), interpolation=cv2.INTER_LINEAR)
    # Smoother than a plain mean of four pixels, whose aliasing would look like motion in a turn.
    return cv2.resize(cv2.sepFilter2D(image, -1, _BOX, _BOX), size, interpolation=cv2.INTER_AREA)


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
