"""The camera's own motion from one picture to the next."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from ..geometry.camera import Camera
from ..geometry.view import View, rotation
from ..stage import period
from .alignment import STILL, Alignment, align, confirm_still, displacement
from .edges import follow_edges
from .pose_filter import PoseFilter

FASTEST_CLEAR = 300.0  # px/s of sweep; beyond it, to see no motion is no proof that there is none

_SLOW = 50.0  # px/s
_STEADY = 3.0  # px


@dataclass(frozen=True)
class Step:
    """How one picture relates to the one before."""

    alignment: Alignment | None  # None if the camera's motion is not known
    seconds: float
    sweep: float = 0.0  # px/s at which the head moves the view, which blurs it
    shift: float = 0.0  # px by which the picture moved
    zoom: float = 1.0  # by how much it grew, beyond what the two cameras' focal lengths explain
    expected: np.ndarray | None = None  # the homography by the joints, if they turned

    @property
    def measured(self) -> bool:
        """Whether the alignment rests on corners of the background, and not on a guess."""
        return self.alignment is not None and len(self.alignment.anchors) > 0


class EgoMotion:
    """Aligns each picture with the last, starting where the joints say, and updates the pose."""

    def __init__(self, head: PoseFilter, roll: float, use_pictures: bool) -> None:
        self._head, self._roll, self._use_pictures = head, roll, use_pictures
        self._last: tuple[np.ndarray, Camera, int] | None = None
        self._still: Alignment | None = None

    def relabel(self, camera: Camera) -> None:
        """The last picture turns out to have been taken by `camera`."""
        if self._last:
            self._last = self._last[0], camera, self._last[2]

    def step(self, picture: np.ndarray, camera: Camera, stamp: int, travelling: bool) -> Step:
        """Follow the camera to a new picture, small and free of distortion.

        While the camera is `travelling`, parallax may leave no homography to be found.
        """
        head = self._head
        last, self._last = self._last, (picture, camera, stamp)
        if last is None:
            head.update(stamp, period(stamp, stamp), None)
            return Step(None, period(stamp, stamp))
        earlier, before, then = last
        seconds, expected = period(then, stamp), head.expected_turn(then, stamp)
        moved = expected.any() or before != camera
        guess = self._homography(before, camera, expected) if moved else STILL
        found = self._align(earlier, picture, guess) if self._use_pictures else None
        by_joints = guess if expected.any() else None
        if found is None:
            head.update(stamp, seconds, None)
            sweep = math.hypot(*expected) * camera.fx / seconds
            if self._use_pictures and head.joints:
                # With no corners to go by, a slow head is about where its joints say.
                turns = head.possible_turns(then, stamp)
                sweep = np.hypot(*turns.T).max() * camera.fx / seconds
                doubt = np.hypot(*(turns - expected).T).max() * camera.fx
                # In a steady turn, the pictures' delay hardly matters.
                if sweep > (_SLOW if doubt > _STEADY else FASTEST_CLEAR) and not travelling:
                    return Step(None, seconds, sweep, expected=by_joints)
                guess = guess if travelling else follow_edges(earlier, picture, guess, doubt)
            return Step(
                Alignment(guess, np.empty(0, complex)),
                seconds,
                sweep,
                displacement(guess, camera),
                1.0,
                by_joints,
            )

        if found.homography is STILL:
            head.update(stamp, seconds, np.zeros(2))
            return Step(found, seconds, expected=by_joints)
        seen = self._turn(before, camera, found.homography)
        head.update(stamp, seconds, seen)
        sweep = 0.0 if head.at_rest else math.hypot(*seen) * camera.fx / seconds
        # A turn's matrix has rows of equal length. A zoom scales the first two.
        rows = (np.linalg.solve(camera.matrix, found.homography @ before.matrix) ** 2).sum(1)
        zoom = math.sqrt((rows[0] + rows[1]) / (2 * rows[2]))
        return Step(found, seconds, sweep, displacement(found.homography, camera), zoom, by_joints)

    def _align(self, earlier: np.ndarray, later: np.ndarray, guess: np.ndarray) -> Alignment | None:
        if guess is STILL and self._still and confirm_still(earlier, later, self._still.anchors):
            return self._still
        found = align(earlier, later, guess)
        self._still = found if found and found.homography is STILL else None
        return found

    def _homography(self, before: Camera, camera: Camera, turn: np.ndarray) -> np.ndarray:
        tilt = self._head.pose[1]
        between = rotation(turn[0], tilt + turn[1], self._roll).T @ rotation(0, tilt, self._roll)
        homography: np.ndarray = camera.matrix @ between @ np.linalg.inv(before.matrix)
        return homography

    def _turn(self, before: Camera, camera: Camera, homography: np.ndarray) -> np.ndarray:
        """The change of pan and tilt: where the new axis lay in the earlier picture."""
        x, y, w = np.linalg.solve(homography, [camera.cx, camera.cy, 1.0]).tolist()
        earlier_tilt = float(self._head.pose[1])
        pan, tilt = View(before, 0.0, earlier_tilt, self._roll).direction((x / w, y / w))
        return np.array([pan, tilt - earlier_tilt])
