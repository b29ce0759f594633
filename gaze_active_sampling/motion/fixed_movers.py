"""What moves but turns with the camera: a thread on the housing, a blinking light, a raindrop."""

from __future__ import annotations

import math

import cv2
import numpy as np

from .ego_motion import Step
from .foveation import CELL

_NEW_VIEW = 8.0  # px by which the scene must move for a picture to be a new sample
_RATE = 0.13  # the weight of one sample
_BELIEVED, _REFUTED = 0.6, 0.25  # shares of the samples in which a cell has changed
_FOLLOWED = 0.2  # short sides from the axis, within which a head holds what it follows
_SWAY = np.ones((5, 5), np.uint8)  # cells


class FixedMovers:
    """Finds the cells that keep changing wherever the head points.

    Such a thing has no steady look for `FixedPattern` to learn, and a head would chase it for ever.
    """

    def __init__(self, size: tuple[int, int]) -> None:
        width, height = size
        self._centre = np.array([[[width / 2, height / 2]]])
        y, x = (np.mgrid[: height // CELL, : width // CELL] + 0.5) * CELL
        self._offsets = (np.dstack([x, y]) - self._centre) / min(size)
        self._share = np.zeros(x.shape, np.float32)
        self._fixed = np.zeros(x.shape, bool)
        self._moved = np.zeros(2)  # px since the last sample
        self._kept: np.ndarray | None = None

    def remove(self, change: np.ndarray) -> np.ndarray:
        """A map of change without those cells."""
        return change if self._kept is None else change * self._kept

    def learn(self, changed: np.ndarray, known: np.ndarray | None, step: Step) -> None:
        """Take the cells that clearly changed while the head turned, of those that are `known`."""
        assert step.alignment
        centre = self._centre
        self._moved += (cv2.perspectiveTransform(centre, step.alignment.homography) - centre)[0, 0]
        if (length := math.hypot(*self._moved)) < _NEW_VIEW:
            return
        way, self._moved = (self._moved / length).tolist(), np.zeros(2)
        near = cv2.dilate(changed.view(np.uint8), _SWAY).astype(np.float32)
        # A road or a crowd that stretches along the turn stays in its cells too.
        along = way[0] ** 2 * near.mean(1, keepdims=True) + way[1] ** 2 * near.mean(0)
        for_it = near * (np.abs(self._offsets @ way) > _FOLLOWED) * (1 - along) ** 2
        against = (1 - near) * (1 if known is None else known)
        self._share += _RATE * (for_it * (1 - self._share) - against * self._share)
        self._fixed = self._share > np.where(self._fixed, _REFUTED, _BELIEVED)
        hidden = cv2.dilate(self._fixed.view(np.uint8), None)
        self._kept = hidden == 0 if hidden.any() else None
