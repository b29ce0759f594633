"""The camera's own motion from one picture to the next."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from ..geometry.camera import Camera
from ..geometry.view import View, rotation
from .alignment import STILL, Alignment, align, confirm_still
from .edges import follow_edges
from .pose_filter import PoseFilter

_SLOW = 50.0  # px/s


@dataclass(frozen=True)
class Step:
    """How one picture relates to the one before."""

    alignment: Alignment | None  # None if the camera's motion is not known
    sweep: float  # px/s at which the head moves the view, which blurs it


class EgoMotion:
    """Aligns each picture with the last, starting where the joints say, and updates the pose."""

    def __init__(self, head: PoseFilter, roll: float, use_pictures: bool) -> None:
        self._head, self._roll, self._use_pictures = head, roll, use_pictures
        self.restart()

    def restart(self) -> None:
        """The next picture does not continue the last."""
        self._last: tuple[np.ndarray, int] | None = None
        self._still: Alignment | None = None

    def step(self, picture: np.ndarray, camera: Camera, stamp: int, seconds: float) -> Step:
        """Follow the camera to a new picture, small and free of distortion, `seconds` later."""
        head = self._head
        last, self._last = self._last, (picture, stamp)
        if last is None:
            head.restart(stamp)
            return Step(None, 0.0)
        expected = head.expected_turn(last[1], stamp)
        guess = self._homography(camera, expected) if expected.any() else STILL
        found = self._align(last[0], picture, guess) if self._use_pictures else None
        if found is None:
            head.update(stamp, seconds, None)
            if not (self._use_pictures and head.joints):
                return Step(_unanchored(guess), math.hypot(*expected) * camera.fx / seconds)
            # With no corners to go by, a slow head is about where its joints say.
            turns = head.possible_turns(last[1], stamp)
            sweep = np.hypot(*turns.T).max() * camera.fx / seconds
            if sweep > _SLOW:
                return Step(None, sweep)
            doubt = np.hypot(*(turns - expected).T).max() * camera.fx
            return Step(_unanchored(follow_edges(last[0], picture, guess, doubt)), sweep)

        seen = np.zeros(2) if found.homography is STILL else self._turn(camera, found.homography)
        head.update(stamp, seconds, seen)
        return Step(found, 0.0 if head.at_rest else math.hypot(*seen) * camera.fx / seconds)

    def _align(self, earlier: np.ndarray, later: np.ndarray, guess: np.ndarray) -> Alignment | None:
        if guess is STILL and self._still and confirm_still(earlier, later, self._still.anchors):
            return self._still
        found = align(earlier, later, guess)
        self._still = found if found and found.homography is STILL else None
        return found

    def _homography(self, camera: Camera, turn: np.ndarray) -> np.ndarray:
        tilt, matrix = self._head.pose[1], camera.matrix
        between = rotation(turn[0], tilt + turn[1], self._roll).T @ rotation(0, tilt, self._roll)
        homography: np.ndarray = matrix @ between @ np.linalg.inv(matrix)
        return homography

    def _turn(self, camera: Camera, homography: np.ndarray) -> np.ndarray:
        """The change of pan and tilt: where the new axis lay in the earlier picture."""
        x, y, w = np.linalg.solve(homography, [camera.cx, camera.cy, 1.0]).tolist()
        before = float(self._head.pose[1])
        pan, tilt = View(camera, 0.0, before, self._roll).direction((x / w, y / w))
        return np.array([pan, tilt - before])


def _unanchored(homography: np.ndarray) -> Alignment:
    return Alignment(homography, np.empty(0, complex))
