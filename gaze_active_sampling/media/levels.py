"""16-bit and float pictures as 8-bit ones, on a scale that suits the camera and holds still."""

from __future__ import annotations

import math
from typing import NamedTuple

import cv2
import numpy as np

_INTEGER_TOPS, _FLOAT_TOPS = (2**8, 2**10, 2**12, 2**14, 2**16), (1, 255)  # the usual ranges
_SAMPLES = 4096  # about so many pixels of a frame decide its range
_OUTLIERS = 0.002  # share of the pixels at each end that may be hot, dead or wrong
_WELL_USED = 1 / 3  # a picture that spans this much of a usual range is left on that range
_MARGIN = 0.25  # of the picture's range, kept free at each end of a stretched scale
_NOISE_LEVELS = 4  # stretching stops when neighbouring pixels differ by so many grey levels
_TOO_WIDE = 2.5  # a scale is narrowed when it is this many times wider than it need be
_FRAMES_TO_WIDEN, _FRAMES_TO_NARROW = 3, 30
_LARGEST = 1e30  # a float beyond it is a driver's placeholder


class Scale(NamedTuple):
    """The value that becomes black, and the step from one grey level to the next."""

    black: float
    step: float


class Levels:
    """The scale of one camera's pictures.

    No message says which values a sensor uses, so the scale follows the pictures' own range,
    without their outliers. Each change of it looks like a change of light, so it is held for as
    long as it serves: one dark or corrupt frame does not move it.
    """

    def __init__(self) -> None:
        self._scale: Scale | None = None
        self._kind = ''
        self._misfits = 0  # frames in a row that the scale did not suit

    def to_bytes(self, pixels: np.ndarray, holes: bool) -> tuple[np.ndarray, np.ndarray | None]:
        """The uint8 picture, and the pixels without a value, if there are any.

        Those are NaN and infinity and, with `holes`, zero. They are given the median grey.
        """
        kind = 'f' if pixels.dtype.kind == 'f' else 'i'
        if kind != self._kind:
            self._scale, self._kind = None, kind
        unknown = ~(np.abs(pixels) < _LARGEST) if kind == 'f' else pixels == 0 if holes else None
        if unknown is not None and not unknown.any():
            unknown = None
        stride = max(math.isqrt(pixels.shape[0] * pixels.shape[1] // _SAMPLES), 1) | 1
        sample = pixels[::stride, ::stride].astype(float)
        known = np.ones(sample.shape, bool) if unknown is None else ~unknown[::stride, ::stride]
        if known.any():
            self._adapt(pixels, sample[known], stride)
        picture = _scaled(pixels, self._scale or Scale(0, 1), unknown)
        if unknown is None:
            return picture, None
        # Zero is kept free, so that the player can publish the holes again without loss.
        picture = np.maximum(picture, 1)
        picture[unknown] = np.median(picture[::stride, ::stride][known]) if known.any() else 128
        return picture, unknown.any(axis=2) if unknown.ndim == 3 else unknown

    def _adapt(self, pixels: np.ndarray, values: np.ndarray, stride: int) -> None:
        values.sort()
        spared = int(len(values) * _OUTLIERS)
        low, high = float(values[spared]), float(values[-1 - spared])
        wanted = self._usual(low, high) or self._stretched(low, high, _roughness(pixels, stride))
        if held := self._scale:
            clipped = low < held.black or high > held.black + 256 * held.step
            unsuited = clipped or held.step > _TOO_WIDE * wanted.step
            self._misfits = self._misfits + 1 if unsuited else 0
            if self._misfits < (_FRAMES_TO_WIDEN if clipped else _FRAMES_TO_NARROW):
                return
        self._scale, self._misfits = wanted, 0

    def _usual(self, low: float, high: float) -> Scale | None:
        """The range of an ordinary camera, if the picture makes good use of one."""
        tops, levels = (_FLOAT_TOPS, 255) if self._kind == 'f' else (_INTEGER_TOPS, 256)
        for top in tops:
            if low >= 0 and high < top * 256 / levels:
                fits = high - low >= _WELL_USED * top or top == levels == 256
                return Scale(0, top / levels) if fits else None
        return None

    def _stretched(self, low: float, high: float, roughness: float) -> Scale:
        least = 1 if self._kind == 'i' else max(abs(high) * 1e-6, 1e-30)
        step = max((high - low) * (1 + 2 * _MARGIN) / 256, roughness / _NOISE_LEVELS, least)
        return Scale((low + high) / 2 - 128 * step, step)


def _roughness(pixels: np.ndarray, stride: int) -> float:
    """The usual difference between near pixels, which in a blank picture is its noise."""
    # Two apart, so that both are of one colour in a Bayer mosaic.
    left, right = pixels[::stride, :-2:stride], pixels[::stride, 2::stride]
    steps = np.abs(left.astype(float) - right)
    steps = steps[(steps < _LARGEST) & (left != 0) & (right != 0)]
    return float(np.median(steps)) if len(steps) else 0.0


def _scaled(pixels: np.ndarray, scale: Scale, unknown: np.ndarray | None) -> np.ndarray:
    black, step = scale
    if pixels.dtype.kind == 'u' and pixels.itemsize == 2:
        # The offset turns OpenCV's rounding into dropping the low bits.
        values, black = pixels.astype(np.uint16, copy=False), black + (step - 1) / 2
    else:
        values = (pixels if unknown is None else np.where(unknown, black, pixels)) - black
        values, black = np.clip(values / step, 0, 255).astype(np.float32), 0
        step = 1
    return cv2.addWeighted(values, 1 / step, values, 0, -black / step, dtype=cv2.CV_8U)
