"""Notices a camera that repeats one picture under new stamps."""

from __future__ import annotations

import math

import cv2
import numpy as np

from ..signals import SECOND

_TURN = 0.05  # rad; more than any backlash, so the picture must have changed
_LEAST_CONTRAST = 2.0  # grey levels; a blank wall may look the same from every pose


class FreezeDetector:
    """A picture is stale from the moment that the joints turn and it stays exactly the same."""

    def __init__(self) -> None:
        self._picture = np.empty((0, 0), np.uint8)
        self._pose = np.zeros(2)  # when the picture first came
        self._since: int | None = None

    def staleness(self, picture: np.ndarray, stamp: int, pose: np.ndarray) -> float:
        """Seconds for which `picture` has failed to follow the head's `pose`; usually 0."""
        if not np.array_equal(picture, self._picture):
            self._picture, self._pose, self._since = picture, pose, None
        elif self._since is None and math.dist(pose, self._pose) > _TURN:
            self._since = stamp if cv2.meanStdDev(picture)[1][0, 0] > _LEAST_CONTRAST else None
        return 0.0 if self._since is None else (stamp - self._since) / SECOND
