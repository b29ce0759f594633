"""The camera's own motion, from the joints and the pictures together."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from .agreement import DELAYS, Agreement
from .alignment import STILL, Alignment, align, confirm_still
from .camera import Camera
from .joint_history import JointHistory
from .view import Angles, View, rotation

_AT_REST = 0.01  # rad that the joints may wander over all of DELAYS; more than one encoder step
_SLOW = 20.0  # px/s
_SURE = 0.9  # correlation of joints and pictures
_FOCAL_TOLERANCE = 0.06


@dataclass(frozen=True)
class Step:
    """How one picture relates to the one before."""

    alignment: Alignment | None  # None if the camera's motion is not known
    pose: Angles  # in head-base angles, at the moment the picture was taken
    sweep: float  # px/s at which the head moves the view, which blurs it


class EgoMotion:
    """Follows the camera's pose from frame to frame.

    Encoders are late and coarse but never drift; pictures are exact from one frame to the next but
    do drift. So a moving head's pose comes from the pictures and is pulled slowly to the joints.
    What the pictures show while the joints rest is the base's own turn.
    """

    def __init__(self, roll: float, delay: float, use_pictures: bool) -> None:
        self._roll = roll
        self._use_pictures = use_pictures
        self.joints = JointHistory()
        self.agreement = Agreement(delay)
        self.reversals = (0, 0)
        self.base_turn = np.zeros(2)
        self._pose = np.zeros(2)
        self._still: Alignment | None = None
        self._last: tuple[np.ndarray, int] | None = None

    def restart(self) -> None:
        """The next picture does not continue the last. What is known of the head is kept."""
        self._last = self._still = None
        self.base_turn = np.zeros(2)

    def step(self, picture: np.ndarray, camera: Camera, stamp: int, seconds: float) -> Step:
        """Follow the camera to a new picture, small and free of distortion, `seconds` later."""
        last, self._last = self._last, (picture, stamp)
        earlier, earlier_stamp = last or self._last
        best, at_rest, turns = self.agreement.best, True, None
        by_joints, joint_turn = np.zeros(2), np.zeros(2)
        if self.joints:
            now, before = (self.joints.before(t, DELAYS) for t in (stamp, earlier_stamp))
            turns = now - before
            by_joints, joint_turn = now[best], turns[best]
            at_rest = np.abs(before - now[0]).max() < _AT_REST
        if last is None:
            self._pose = by_joints
            return Step(None, _angles(by_joints), 0.0)

        turning = bool(joint_turn.any())
        guess = self._homography(camera, joint_turn) if turning else STILL
        found = self._align(earlier, picture, guess) if self._use_pictures else None
        if found is None:
            self._pose = by_joints
            # With nothing to go by, a slow head is where its joints say; a fast one is a blur.
            sweep = math.hypot(*joint_turn) * camera.fx / seconds
            if sweep < _SLOW or not self._use_pictures:
                found = Alignment(guess, np.empty(0, complex))
            return Step(found, _angles(by_joints), sweep)

        seen_turn = (
            np.zeros(2) if found.homography is STILL else self._turn(camera, found.homography)
        )
        if at_rest or turns is None:
            self.base_turn = self.base_turn + seen_turn - joint_turn
            self._pose = by_joints
        else:
            self._compare(turns, seen_turn, seconds)
            speed = max(math.hypot(*joint_turn), math.hypot(*seen_turn)) / seconds
            pull = seconds / (seconds + 0.1 + 0.4 * speed)
            self._pose = pull * by_joints + (1 - pull) * (self._pose + seen_turn)
        sweep = 0.0 if at_rest else math.hypot(*seen_turn) * camera.fx / seconds
        return Step(found, _angles(self._pose), sweep)

    def take_focal_error(self) -> float:
        """The true focal length over the assumed one, once that is clearly not 1; else 1."""
        agreement = self.agreement
        axis = int(agreement.travel.argmax())
        gain = float(agreement.gain[axis])
        sure = agreement.travel[axis] > 2 and agreement.correlation[axis] > _SURE
        if not (sure and 0.2 < gain < 5 and abs(gain - 1) > _FOCAL_TOLERANCE):
            return 1.0
        self.agreement = Agreement(agreement.delay)
        return gain

    def _align(self, earlier: np.ndarray, later: np.ndarray, guess: np.ndarray) -> Alignment | None:
        if guess is STILL and self._still and confirm_still(earlier, later, self._still.anchors):
            return self._still
        found = align(earlier, later, guess)
        self._still = found if found and found.homography is STILL else None
        return found

    def _compare(self, joint_turns: np.ndarray, seen_turn: np.ndarray, seconds: float) -> None:
        agreement = self.agreement
        agreement.add(joint_turns, seen_turn, seconds)
        pan, tilt = agreement.reversed
        if pan or tilt:
            self.reversals = self.reversals[0] + pan, self.reversals[1] + tilt
            self.agreement = Agreement(agreement.delay)

    def _homography(self, camera: Camera, turn: np.ndarray) -> np.ndarray:
        tilt, matrix = self._pose[1], camera.matrix
        between = rotation(turn[0], tilt + turn[1], self._roll).T @ rotation(0, tilt, self._roll)
        return matrix @ between @ np.linalg.inv(matrix)

    def _turn(self, camera: Camera, homography: np.ndarray) -> np.ndarray:
        """The change of pan and tilt: where the new axis lay in the earlier picture."""
        x, y, w = np.linalg.solve(homography, [camera.cx, camera.cy, 1.0])
        tilt = self._pose[1]
        return View(camera, 0.0, tilt, self._roll).angles(np.array([[x / w, y / w]]))[0] - (0, tilt)


def _angles(pose: np.ndarray) -> Angles:
    pan, tilt = pose.tolist()
    return pan, tilt
