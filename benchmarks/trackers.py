"""The frame-difference trackers that people write for a pan-tilt head."""

from __future__ import annotations

import math
from itertools import cycle

import cv2
import numpy as np

from gaze_active_sampling.control.parameters import LimitParameters
from gaze_active_sampling.geometry.camera import Camera
from gaze_active_sampling.geometry.view import Angles, View, rotation

_THRESHOLD = 20  # grey levels
_FEWEST_PIXELS = 12
_AT_REST = 0.004  # rad a frame
_CENTRED = 0.03  # rad


class AlwaysOn:
    """Turns to the densest change between any two frames."""

    def __init__(self, camera: Camera, limits: LimitParameters) -> None:
        self._camera = camera.resized(160, 120)
        self._low, self._high = np.transpose([limits.pan_limits, limits.tilt_limits])
        self._last: tuple[np.ndarray, Angles] | None = None

    def step(self, image: np.ndarray, joints: Angles) -> Angles | None:
        """Where to send the head, if anywhere."""
        small = cv2.resize(image, (160, 120), interpolation=cv2.INTER_AREA)
        grey = cv2.cvtColor(small, cv2.COLOR_BGR2GRAY)
        last, self._last = self._last, (grey, joints)
        goal = self._decide(*last, grey, joints) if last else None
        return goal and tuple(np.clip(goal, self._low, self._high).tolist())

    def _decide(
        self, earlier: np.ndarray, before: Angles, later: np.ndarray, joints: Angles
    ) -> Angles | None:
        changed = (cv2.absdiff(earlier, later) > _THRESHOLD).astype(np.float32)
        if changed.sum() < _FEWEST_PIXELS:
            return None
        peak = cv2.minMaxLoc(cv2.GaussianBlur(changed, (0, 0), 120 / 16))[3]
        return tuple(View(self._camera, *joints).angles(np.array([peak], float))[0].tolist())


class Warped(AlwaysOn):
    """Cancels the head's turn first, by the joints."""

    def _decide(
        self, earlier: np.ndarray, before: Angles, later: np.ndarray, joints: Angles
    ) -> Angles | None:
        k = self._camera.matrix
        turn = k @ rotation(*joints).T @ rotation(*before) @ np.linalg.inv(k)
        earlier = cv2.warpPerspective(
            earlier, turn, (160, 120), later.copy(), borderMode=cv2.BORDER_TRANSPARENT
        )
        return super()._decide(earlier, before, later, joints)


class StopAndStare(AlwaysOn):
    """Looks for change only once the head has been at rest for two frames."""

    _rested = 0

    def _decide(
        self, earlier: np.ndarray, before: Angles, later: np.ndarray, joints: Angles
    ) -> Angles | None:
        self._rested = self._rested + 1 if math.dist(before, joints) < _AT_REST else 0
        if self._rested < 2:
            return None
        goal = super()._decide(earlier, before, later, joints) or self._idle()
        if goal is None or math.dist(goal, joints) < _CENTRED:
            return None
        self._rested = 0
        return goal

    def _idle(self) -> Angles | None:
        return None


class Touring(StopAndStare):
    """Visits nine presets while nothing moves."""

    def __init__(self, camera: Camera, limits: LimitParameters) -> None:
        super().__init__(camera, limits)
        order = (0, 0), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)
        middle, half = (self._low + self._high) / 2, (self._high - self._low) / 2
        self._presets = cycle((middle + half * 2 / 3 * np.array(order)).tolist())

    def _idle(self) -> Angles | None:
        pan, tilt = next(self._presets)
        return pan, tilt


TRACKERS = {
    'always on': AlwaysOn,
    'warped': Warped,
    'stop and stare': StopAndStare,
    'touring': Touring,
}
