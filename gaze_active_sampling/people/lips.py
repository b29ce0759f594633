"""Who speaks: the change about a mouth that the motion of the whole head does not explain."""

from __future__ import annotations

import math

import cv2
import numpy as np

from .head import Head
from .retina import Field, Retina

_FIELD = Field(28, 32.0, drop=0.03)  # about the middle of the face, sized by the head's width
_Y, _X = (np.indices((_FIELD.size,) * 2, np.float32).reshape(2, -1) - 13.5) / _FIELD.eye_distance
_LEAST_WIDTH = 24  # px; a smaller head shows no lips
_INTERVAL = 0.03  # s between two views, at least
_TIME = 1.0  # s over which the change is averaged
_UNSEEN_TIME = 0.4  # s in which it fades while the head is not seen
_SHARED = 0.8  # of the change about the eyes; noise and light change the mouth as much
_STEADY = 0.05  # cells; a change about the eyes that is too small to cast doubt
_UNFITTED = 0.15  # the share of a shift that a linear fit leaves unexplained
_QUIET, _HALF_SPEAKING = 0.06, 0.2


def _window(below: float, wide: float, tall: float) -> np.ndarray:
    weights = np.exp(-((_X / wide) ** 2 + ((_Y - below) / tall) ** 2) / 2)
    return weights / weights.sum()


_FACE = _window(0.0, 0.25, 0.3)
_MOUTH_AND_EYES = np.array([_window(0.2, 0.2, 0.12), _window(-0.12, 0.2, 0.12)])


class Lips:
    """Watches one person's mouth. It keeps only a coarse view of the frame before."""

    def __init__(self) -> None:
        self.motion = 0.0
        self._before: tuple[np.ndarray, Head] | None = None
        self._seconds = 0.0  # since that view

    @property
    def speaking(self) -> float:
        """From 0 for still lips to 1."""
        excess = max(self.motion - _QUIET, 0) ** 2
        return excess / (excess + _HALF_SPEAKING**2)

    def watch(self, retina: Retina, head: Head | None, seconds: float) -> None:
        """Take a frame that is `seconds` later, in which the head may not be seen."""
        if head is None or head.width < _LEAST_WIDTH:
            self._before, self._seconds = None, 0.0
            self.motion *= math.exp(-seconds / _UNSEEN_TIME)
            return
        self._seconds += seconds
        if self._before:
            if self._seconds < _INTERVAL:
                return
            view, then = self._before
            # A head that has hardly moved is viewed at the same place, without the finder's jitter.
            near = abs(head.middle - then.middle) < 0.04 * head.width
            now = _view(retina, then.middle if near else head.middle, then.width)
            self.motion -= math.expm1(-self._seconds / _TIME) * (_change(view, now) - self.motion)
        self._before, self._seconds = (_view(retina, head.middle, head.width), head), 0.0


def _view(retina: Retina, middle: complex, width: float) -> np.ndarray:
    return _FIELD.view(retina, middle, width).astype(np.float32)


def _change(before: np.ndarray, now: np.ndarray) -> float:
    """How much more the mouth changed than the eyes did, once an affine motion is taken out."""
    mean = (before + now) / 2
    across = cv2.Sobel(mean, -1, 1, 0, scale=1 / 8).ravel()
    down = cv2.Sobel(mean, -1, 0, 1, scale=1 / 8).ravel()
    difference = cv2.GaussianBlur(now - before, (3, 3), 0).ravel()
    # Lucas and Kanade's least squares, with a term for the brightness.
    terms = np.array(
        [across, down, across * _X, across * _Y, down * _X, down * _Y, np.ones_like(_X)]
    )
    weighted = terms * _FACE
    fit = np.linalg.solve(weighted @ terms.T + 1e-3 * np.eye(7), weighted @ difference)
    mouth, eyes = (_MOUTH_AND_EYES @ np.abs(difference - fit @ terms)).tolist()
    mouth_slope, eye_slope = (_MOUTH_AND_EYES @ np.hypot(across, down) + 1).tolist()
    doubt = eyes / eye_slope + _UNFITTED * math.hypot(*fit[:2]) + _STEADY
    return max(mouth - _SHARED * eyes, 0) / mouth_slope / doubt
