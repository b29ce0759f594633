"""Who speaks: the change about a mouth that the motion of the whole head does not explain."""

from __future__ import annotations

import math

import cv2
import numpy as np

from .retina import Field, Retina
from .track import Head

_FIELD = Field(20, 18.0)
_MOUTH = np.s_[12:18, 6:14]
_TIME = 0.6  # s
_HALF_SPEAKING = 0.1


class Lips:
    """Watches one person's mouth. It keeps only a coarse view of the frame before."""

    def __init__(self) -> None:
        self.motion = 0.0
        self._latest: np.ndarray | None = None

    @property
    def speaking(self) -> float:
        """From 0 for still lips to 1."""
        return self.motion**2 / (self.motion**2 + _HALF_SPEAKING**2)

    def watch(self, retina: Retina, head: Head | None, seconds: float) -> None:
        """Take a frame that is `seconds` later, in which the head may not be seen."""
        before, change = self._latest, 0.0
        self._latest = (
            _FIELD.view(retina, head.middle, head.width).astype(np.float32) if head else None
        )
        if before is not None and self._latest is not None:
            change = cv2.mean(cv2.absdiff(self._latest[_MOUTH], before[_MOUTH]))[0]
            change /= cv2.meanStdDev(self._latest)[1].item() + 5
        self.motion -= math.expm1(-seconds / _TIME) * (change - self.motion)
